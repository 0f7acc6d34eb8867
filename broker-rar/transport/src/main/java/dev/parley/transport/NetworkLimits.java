package dev.parley.transport;

import java.time.Duration;

/**
 * How long a network waits, and how much it holds.
 *
 * @param login from the start of a connection until both ends have admitted each other
 * @param pulse how often a connection shows that it is alive
 * @param silence after which a neighbour counts as dead
 * @param idle after which a connection that carries no packets is closed
 * @param pendingLogins accepted connections that have not logged in
 * @param neighbours accepted connections that have logged in, and also addresses that are dialled
 */
record NetworkLimits(
        Duration login, Duration pulse, Duration silence, Duration idle, int pendingLogins, int neighbours) {

    static final NetworkLimits STANDARD = new NetworkLimits(
            Duration.ofSeconds(15), Duration.ofSeconds(5), Duration.ofSeconds(30), Duration.ofSeconds(90), 256, 1024);

    private static final Duration FIRST_RETRY = Duration.ofMillis(100);
    private static final Duration LAST_RETRY = Duration.ofSeconds(15);

    /** How long an address is left alone after so many failures in a row. */
    static Duration backOff(int failures) {
        Duration doubled = FIRST_RETRY.multipliedBy(1L << Math.min(failures - 1, 20));
        return doubled.compareTo(LAST_RETRY) < 0 ? doubled : LAST_RETRY;
    }
}
