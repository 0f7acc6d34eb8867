package dev.parley.engine.store;

/** The two places in which an endpoint's messages wait. */
public enum Box {
    /** Those that have arrived for it. */
    QUEUE,
    /** Those that it has sent and that could not be delivered yet. */
    TRANSMISSION
}
