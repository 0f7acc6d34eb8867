package dev.parley.runtime.broker;

import static java.util.Objects.requireNonNullElseGet;

import dev.parley.engine.Engine;
import dev.parley.engine.Signals;
import dev.parley.engine.Sweeper;
import dev.parley.engine.store.StoreUnreachableException;
import dev.parley.runtime.xa.Branches;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The broker's one background task: it sweeps, and times out branches, until it is stopped. */
final class Housekeeper implements Runnable, Signals.Listener {

    private static final Logger LOG = LoggerFactory.getLogger(Housekeeper.class);

    /** Bounds how late a timer fires, and how long a missed signal goes unnoticed. */
    private static final long PAUSE_MILLIS = 200;

    private static final long STOP_WAIT_SECONDS = 30;

    private final Engine engine;
    private final Branches branches;
    private final Sweeper sweeper;
    private final Semaphore wakeUps = new Semaphore(0);
    private final ReentrantLock running = new ReentrantLock();
    private volatile boolean stopped;
    /** Null unless the last sweep has failed. */
    private @Nullable Backoff failing;

    private boolean reported;

    Housekeeper(Engine engine, Branches branches) {
        this.engine = engine;
        this.branches = branches;
        sweeper = engine.sweeper();
    }

    @Override
    public void run() {
        running.lock();
        engine.signals().subscribe(this);
        try {
            while (!stopped) {
                wakeUps.drainPermits();
                if (!sweep() && !stopped && wakeUps.tryAcquire(pauseMillis(), TimeUnit.MILLISECONDS)) {
                    LOG.trace("Sweeping early, as something has changed.");
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            if (!stopped) {
                LOG.error("Parley's background work was interrupted. Timers will not fire until the broker restarts.");
            }
        } finally {
            engine.signals().unsubscribe(this);
            running.unlock();
        }
    }

    @Override
    public void arrived(int service) {
        // Readers see to messages.
    }

    @Override
    public void changed() {
        wakeUps.release();
    }

    /** Waits for the sweep in progress. */
    void stop() {
        stopped = true;
        wakeUps.release();
        try {
            if (running.tryLock(STOP_WAIT_SECONDS, TimeUnit.SECONDS)) {
                running.unlock();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private long pauseMillis() {
        return failing == null ? PAUSE_MILLIS : failing.nextMillis();
    }

    private boolean sweep() {
        try {
            branches.timeOut();
            boolean more;
            try {
                branches.finishDelayed();
            } finally {
                more = sweeper.sweep();
            }
            if (reported) {
                LOG.info("Parley's background work has resumed.");
            }
            failing = null;
            reported = false;
            return more;
        } catch (RuntimeException | OutOfMemoryError e) {
            if (!reported && !stopped && !(e instanceof StoreUnreachableException)) {
                LOG.warn("Parley's background work is held up, and is being retried. Nothing is lost.", e);
                reported = true;
            }
            failing = requireNonNullElseGet(failing, Backoff::new);
            return false;
        }
    }
}
