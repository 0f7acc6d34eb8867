package dev.parley.engine.node;

import java.time.Duration;

/**
 * The bounds that an operator can set.
 *
 * @param lockTimeout how long a statement waits for a conversation group
 * @param maxBodySize in bytes
 * @param requireUser whether sessions and listeners that have no user are refused
 */
public record Limits(Duration lockTimeout, int maxBodySize, boolean requireUser, TransportSettings transport) {

    public static final Limits DEFAULT = new Limits(Duration.ofSeconds(30), 64 << 20);

    public Limits(Duration lockTimeout, int maxBodySize) {
        this(lockTimeout, maxBodySize, false, TransportSettings.DEFAULT);
    }

    public Limits withBodiesUpTo(int largest) {
        return new Limits(lockTimeout, Math.min(maxBodySize, largest), requireUser, transport);
    }
}
