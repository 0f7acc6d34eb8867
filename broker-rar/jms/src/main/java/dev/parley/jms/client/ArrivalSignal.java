package dev.parley.jms.client;

import dev.parley.engine.node.Signals;
import dev.parley.jms.routing.MessageSource;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Wakes one waiting thread when a message may have become available. Thread-safe. */
final class ArrivalSignal {
    /**
     * The longest wait between two attempts. Some events send no signal, such as a delayed dialog message that falls
     * due, or a transaction's timeout.
     */
    static final long RECHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final Semaphore wakeUps = new Semaphore(0);

    /** What to subscribe to the broker's signals, so that the source's messages wake this thread. */
    Signals.Listener listenerFor(MessageSource source) {
        return new Signals.Listener() {
            @Override
            public @Nullable Set<Integer> services() {
                return source.services();
            }

            @Override
            public void arrived(int service) {
                wake();
            }

            @Override
            public void changed() {
                wake();
            }
        };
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
