package dev.parley.runtime.session;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.monitor.QueueMonitors;
import dev.parley.engine.node.BodyBudget;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.Signals;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Waits for a queue's messages, by repeating an attempt whenever one may have arrived. It holds no lock. Thread-safe. */
public final class QueueWaiter {

    /** The longest pause. Some events send no signal, such as a timeout, or a timer in a group that the waiter holds. */
    private static final long RECHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final Catalogs catalogs;
    private final Signals signals;
    private final QueueMonitors monitors;
    private final BodyBudget bodies;

    public QueueWaiter(Catalogs catalogs, Signals signals, QueueMonitors monitors, BodyBudget bodies) {
        this.catalogs = catalogs;
        this.signals = signals;
        this.monitors = monitors;
        this.bodies = bodies;
    }

    /** Returns the first result that is enough, or the last one when the time is up. */
    public <T> T until(QualifiedName queue, Duration wait, Supplier<T> attempt, Predicate<T> isEnough) {
        if (wait.isZero()) {
            return inTurn(queue, attempt, isEnough);
        }
        long start = System.nanoTime();
        long timeout = TimeUnit.NANOSECONDS.convert(wait);
        Wait waiting = new Wait(queue);
        signals.subscribe(waiting);
        try {
            while (true) {
                waiting.wakeUps.drainPermits();
                T result = attempt.get();
                long left = timeout - (System.nanoTime() - start);
                if (isEnough.test(result) || left <= 0) {
                    return result;
                }
                waiting.pause(Math.min(left, RECHECK_NANOS));
            }
        } finally {
            signals.unsubscribe(waiting);
        }
    }

    /** With no time given, an empty result says that no message is there. So a wait for memory is not cut short. */
    private <T> T inTurn(QualifiedName queue, Supplier<T> attempt, Predicate<T> isEnough) {
        try {
            T result = attempt.get();
            while (!isEnough.test(result) && bodies.awaitTurnIfRefused()) {
                result = attempt.get();
            }
            return result;
        } catch (InterruptedException e) {
            throw interrupted(queue, e);
        }
    }

    private static BrokerException interrupted(QualifiedName queue, InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new BrokerException(
                BrokerException.CLOSED,
                "The wait on queue " + queue + " was interrupted. Nothing was received.",
                cause);
    }

    /** One thread's wait on one queue. */
    private final class Wait implements Signals.Listener {
        private final QualifiedName queue;
        private final Semaphore wakeUps = new Semaphore(0);

        Wait(QualifiedName queue) {
            this.queue = queue;
        }

        @Override
        public Set<Integer> services() {
            Catalog catalog = catalogs.current();
            return catalog.queues()
                    .find(queue)
                    .map(found -> catalog.servicesOn(found.id()))
                    .orElse(Set.of());
        }

        @Override
        public void arrived(int service) {
            wakeUps.release();
        }

        @Override
        public void changed() {
            wakeUps.release();
        }

        void pause(long nanos) {
            int id = catalogs.current().queues().find(queue).map(Queue::id).orElse(0);
            try (QueueMonitors.Registration waiting = monitors.waiting(id)) {
                wakeUps.tryAcquire(nanos, TimeUnit.NANOSECONDS);
            } catch (InterruptedException e) {
                throw interrupted(queue, e);
            }
        }
    }
}
