package dev.parley.jms.client;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Wakes one waiting thread when a message may have become available. Thread-safe. */
final class ArrivalSignal {
    /**
     * The longest wait between two attempts. Some events send no signal, such as a delayed dialog message that falls
     * due, or a transaction's timeout.
     */
    static final long RECHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final Semaphore wakeUps = new Semaphore(0);

    void wake() {
        if (wakeUps.availablePermits() == 0) {
            wakeUps.release();
        }
    }

    /** Waits for a signal, and returns at once if one has come since the last pause. */
    void pause(long nanos) throws InterruptedException {
        if (wakeUps.tryAcquire(Math.min(nanos, RECHECK_NANOS), TimeUnit.NANOSECONDS)) {
            wakeUps.drainPermits();
        }
    }
}
