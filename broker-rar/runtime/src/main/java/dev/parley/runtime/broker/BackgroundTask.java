package dev.parley.runtime.broker;

import dev.parley.engine.store.StoreUnreachableException;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats a step on one thread until it is stopped, and backs off while the step fails. Thread-safe. */
public final class BackgroundTask implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(BackgroundTask.class);
    private static final long STOP_WAIT_SECONDS = 30;
    private static final long FULL_HEAP_MILLIS = 200;

    private final String name;
    private final LongSupplier step;
    private final Semaphore wakeUps = new Semaphore(0);
    private final ReentrantLock running = new ReentrantLock();
    private volatile boolean stopped;

    /** Null unless the last step has failed. */
    private @Nullable Backoff failing;

    private boolean reported;

    /** The step returns how many milliseconds may pass before the next. */
    public BackgroundTask(String name, LongSupplier step) {
        this.name = name;
        this.step = step;
    }

    @Override
    public void run() {
        running.lock();
        // Diagnosis names the thread that holds a lock, and this one must not look like an application's of the same
        // pool.
        String threadName = Thread.currentThread().getName();
        try {
            Thread.currentThread().setName(threadName + " (Parley's " + name + ")");
            while (!stopped) {
                try {
                    stepAndPause();
                } catch (OutOfMemoryError e) {
                    // The heap is too full even to log that. Sleeping needs none.
                    Thread.sleep(FULL_HEAP_MILLIS);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            if (!stopped) {
                LOG.error("Parley's {} was interrupted, and stands still until the broker restarts.", name);
            }
        } finally {
            Thread.currentThread().setName(threadName);
            running.unlock();
        }
    }

    void wake() {
        if (wakeUps.availablePermits() == 0) {
            wakeUps.release();
        }
    }

    /** Waits for the step in progress. */
    public void stop() {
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

    private void stepAndPause() throws InterruptedException {
        wakeUps.drainPermits();
        long pause = stepOnce();
        if (pause > 0 && !stopped && wakeUps.tryAcquire(pause, TimeUnit.MILLISECONDS)) {
            LOG.trace("The {} goes on early, as something has changed.", name);
        }
    }

    private long stepOnce() {
        try {
            long pause = step.getAsLong();
            if (reported) {
                LOG.info("Parley's {} has resumed.", name);
            }
            failing = null;
            reported = false;
            return pause;
        } catch (RuntimeException | OutOfMemoryError e) {
            if (!reported && !stopped && !(e instanceof StoreUnreachableException)) {
                LOG.warn("Parley's {} is held up, and is being retried. Nothing is lost.", name, e);
                reported = true;
            }
            failing = Objects.requireNonNullElseGet(failing, Backoff::new);
            return failing.nextMillis();
        }
    }
}
