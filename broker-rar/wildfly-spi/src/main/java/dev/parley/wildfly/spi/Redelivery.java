package dev.parley.wildfly.spi;

import org.jspecify.annotations.Nullable;

/** How a queue's failing messages are tried again. Times are in milliseconds, and a null stands for the default. */
public record Redelivery(
        @Nullable Integer attempts,
        @Nullable Integer firstPause,
        @Nullable Integer longestPause) {

    /** Leaves the queue's stored settings as they are. */
    public static final Redelivery UNSPECIFIED = new Redelivery(null, null, null);
}
