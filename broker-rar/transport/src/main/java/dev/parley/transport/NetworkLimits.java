package dev.parley.transport;

import java.time.Duration;

/**
 * How long a network waits, and how much it holds.
 *
 * @param login from the start of a connection until both ends have admitted each other
 * @param pulse the time between two heartbeats
 * @param silence after which a neighbour counts as dead
 * @param idle after which a connection that carries no packets is closed
 * @param pendingLogins the most accepted connections that have not logged in
 * @param neighbours the most accepted connections that have logged in, and also the most addresses to connect to
 */
record NetworkLimits(
        Duration login, Duration pulse, Duration silence, Duration idle, int pendingLogins, int neighbours) {

    static final NetworkLimits STANDARD = new NetworkLimits(
            Duration.ofSeconds(15), Duration.ofSeconds(5), Duration.ofSeconds(30), Duration.ofSeconds(90), 256, 1024);

    private static final Duration FIRST_RETRY = Duration.ofMillis(100);
    private static final Duration LAST_RETRY = Duration.ofSeconds(15);

    /** How long to wait before the next attempt, after this many failures in a row. */
    static Duration backOff(int failures) {
        Duration doubled = FIRST_RETRY.multipliedBy(1L << Math.min(failures - 1, 20));
        return doubled.compareTo(LAST_RETRY) < 0 ? doubled : LAST_RETRY;
    }
}
