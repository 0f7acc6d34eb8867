package dev.parley.engine.sql;

import java.time.Duration;
import java.util.Optional;

/**
 * The committed requests from one source that no broker has applied yet.
 *
 * @param count may be an estimate where counting would take long
 * @param oldest how long ago the oldest was made; zero if none waits
 * @param reachable false if the source cannot be read, and the figures are unknown
 * @param obstacle why they wait, if the source knows
 */
public record WaitingRequests(long count, Duration oldest, boolean reachable, Optional<Obstacle> obstacle) {

    public static final WaitingRequests NONE = new WaitingRequests(0, Duration.ZERO);

    /**
     * What keeps requests from being applied, until somebody acts.
     *
     * @param cause in whole sentences, which quote no message and no exception
     * @param remedy advice in words
     * @param detail the evidence, such as an exception's text, which only operators are shown
     */
    public record Obstacle(String cause, String remedy, Optional<String> detail) {}

    public WaitingRequests(long count, Duration oldest) {
        this(count, oldest, true, Optional.empty());
    }

    public static WaitingRequests unreachable(Obstacle obstacle) {
        return new WaitingRequests(0, Duration.ZERO, false, Optional.of(obstacle));
    }

    public WaitingRequests heldUpBy(Obstacle obstacle) {
        return new WaitingRequests(count, oldest, reachable, Optional.of(obstacle));
    }
}
