package dev.parley.runtime.session;

import dev.parley.BrokerException;
import dev.parley.engine.Engine;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.monitor.QueueMonitors;
import dev.parley.engine.node.Signals;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Repeats an attempt on a queue whenever it may have become worthwhile. It holds no lock of its own meanwhile. */
public final class QueueWaiter implements Signals.Listener {

    /** Some things give no signal, such as a timeout, or a timer in a group that the waiter itself holds. */
    private static final long RECHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final Engine engine;
    private final QualifiedName queue;
    private final Semaphore wakeUps = new Semaphore(0);

    public QueueWaiter(Engine engine, QualifiedName queue) {
        this.engine = engine;
        this.queue = queue;
    }

    /** Returns the first result that will do, or the last one when the time is up. */
    public <T> T until(Duration wait, Supplier<T> attempt, Predicate<T> isEnough) {
        if (wait.isZero()) {
            return attempt.get();
        }
        long start = System.nanoTime();
        long timeout = TimeUnit.NANOSECONDS.convert(wait);
        engine.signals().subscribe(this);
        try {
            while (true) {
                wakeUps.drainPermits();
                T result = attempt.get();
                long left = timeout - (System.nanoTime() - start);
                if (isEnough.test(result) || left <= 0) {
                    return result;
                }
                pause(Math.min(left, RECHECK_NANOS));
            }
        } finally {
            engine.signals().unsubscribe(this);
        }
    }

    @Override
    public void arrived(int service) {
        Catalog catalog = engine.catalogs().current();
        if (catalog.queues()
                .find(queue)
                .filter(found -> catalog.servicesOn(found.id()).contains(service))
                .isPresent()) {
            wakeUps.release();
        }
    }

    @Override
    public void changed() {
        wakeUps.release();
    }

    private void pause(long nanos) {
        int id = engine.catalogs().current().queues().find(queue).map(Queue::id).orElse(0);
        try (QueueMonitors.Registration waiting = engine.monitors().waiting(id)) {
            wakeUps.tryAcquire(nanos, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new BrokerException(
                    BrokerException.CLOSED,
                    "The wait on queue " + queue + " was interrupted. Nothing was received.",
                    e);
        }
    }
}
