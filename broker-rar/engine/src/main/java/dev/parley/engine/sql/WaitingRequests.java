package dev.parley.engine.sql;

import java.time.Duration;

/**
 * The committed requests from one source that no broker has applied yet.
 *
 * @param oldest how long ago the oldest was made; zero if none waits
 */
public record WaitingRequests(long count, Duration oldest) {

    public static final WaitingRequests NONE = new WaitingRequests(0, Duration.ZERO);
}
