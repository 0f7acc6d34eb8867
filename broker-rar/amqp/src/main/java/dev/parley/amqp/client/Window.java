package dev.parley.amqp.client;

import java.util.concurrent.TimeUnit;

/**
 * How many unsettled messages a consumer may have, whatever its credit.
 *
 * <p>A commit must lock each unsettled message again, so the window shrinks when the client forces such commits. It grows
 * while it holds the client back, since that may be waiting for more before it settles any.
 */
final class Window {
    /** Also the most that one consumer has unsettled. */
    static final int LARGEST = 1_000;

    /** The most for a consumer in transactions, and of messages in groups, each of which keeps its group from all others. */
    static final int SMALL = 32;

    private static final long GROWTH_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private int size = 1;
    private boolean transacted;
    private boolean full;
    private long fullSince;

    Window(boolean transacted) {
        this.transacted = transacted;
    }

    boolean isTransacted() {
        return transacted;
    }

    void enlisted() {
        transacted = true;
        size = Math.min(size, SMALL);
    }

    /** The nanoseconds until the consumer may have one more message. */
    long delay(int unsettled, int inGroups, long now) {
        if (unsettled >= largest() || inGroups >= SMALL) {
            return Feed.NEVER;
        }
        if (unsettled < size) {
            return 0;
        }
        if (!full) {
            full = true;
            fullSince = now;
        } else if (now - fullSince >= GROWTH_NANOS) {
            size = unsettled + 1;
            fullSince = now;
            return 0;
        }
        return fullSince + GROWTH_NANOS - now;
    }

    /** Call after a commit that the consumer did not wait for. */
    void committed(int unsettled) {
        if (full && unsettled == 0 && !transacted) {
            size = Math.min(2 * size, LARGEST);
        }
        full = false;
    }

    /** Call after a commit that could not wait for the unsettled messages. */
    void committedEarly(int unsettled) {
        if (unsettled > 0) {
            size = Math.max(1, size / 2);
        }
        full = false;
    }

    private int largest() {
        return transacted ? SMALL : LARGEST;
    }
}
