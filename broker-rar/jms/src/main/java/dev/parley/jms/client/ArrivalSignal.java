package dev.parley.jms.client;

import dev.parley.engine.node.Signals;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;

/** Wakes one waiting thread when a message may have become available. Thread-safe. */
final class ArrivalSignal implements Signals.Listener {
    /**
     * The longest wait between two attempts. Some events send no signal, such as a delayed dialog message that falls
     * due, or a transaction's timeout.
     */
    static final long RECHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final IntPredicate concerns;
    private final Semaphore wakeUps = new Semaphore(0);

    ArrivalSignal(IntPredicate concerns) {
        this.concerns = concerns;
    }

    @Override
    public void arrived(int service) {
        if (concerns.test(service)) {
            wake();
        }
    }

    @Override
    public void changed() {
        wake();
    }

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
