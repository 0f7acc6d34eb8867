package dev.parley.engine.store;

/**
 * A reading of the clock that all nodes of a store share, in epoch milliseconds.
 *
 * @param upSince when the database server started
 */
public record StoreTime(long now, long upSince) {}
