package dev.parley.postgres.connection;

import java.time.Duration;

/** For how long this node has kept reaching the database. An outage breaks that, and so does a freeze. Thread-safe. */
public final class UnbrokenContact {

    /** A running node does a task several times a second. */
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
