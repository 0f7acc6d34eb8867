package dev.parley.postgres.connection;

import java.time.Duration;

/**
 * Tracks how long this node has been in continuous contact with the database. An outage or a freeze restarts the time.
 * Thread-safe.
 */
public final class UnbrokenContact {

    /** A running node uses the database several times a second, so a longer gap means that it was frozen. */
    private static final long LONGEST_GAP_NANOS = Duration.ofSeconds(15).toNanos();

    private long since = System.nanoTime();
    private long latest = since;
    private boolean broken;

    public synchronized void confirm() {
        long now = System.nanoTime();
        if (isBroken(now)) {
            since = now;
        }
        latest = now;
        broken = false;
    }

    synchronized void lose() {
        broken = true;
    }

    public synchronized boolean hasLasted(Duration time) {
        long now = System.nanoTime();
        return !isBroken(now) && now - since >= time.toNanos();
    }

    private boolean isBroken(long now) {
        return broken || now - latest > LONGEST_GAP_NANOS;
    }
}
