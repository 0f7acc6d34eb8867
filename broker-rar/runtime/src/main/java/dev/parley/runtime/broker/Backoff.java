package dev.parley.runtime.broker;

/** The pauses between attempts to reach a store. For one thread. */
final class Backoff {

    private static final long FIRST_MILLIS = 200;
    private static final long LONGEST_MILLIS = 2_000;

    private long next = FIRST_MILLIS;

    long nextMillis() {
        long pause = next;
        next = Math.min(2 * next, LONGEST_MILLIS);
        return pause;
    }
}
