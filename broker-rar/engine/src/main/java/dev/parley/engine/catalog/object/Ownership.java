package dev.parley.engine.catalog.object;

/** The owner of an object that dbo does not own. A certificate stores its owner in {@link Certificate} instead. */
public record Ownership(int id, Securable of, int owner) implements CatalogObject {}
