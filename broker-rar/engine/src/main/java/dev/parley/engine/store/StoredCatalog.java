package dev.parley.engine.store;

/** The catalog as a store keeps it. A new store has version 0 and no text. */
public record StoredCatalog(long version, String text) {}
