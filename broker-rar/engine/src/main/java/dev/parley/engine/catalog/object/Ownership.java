package dev.parley.engine.catalog.object;

/** The owner of an object that dbo does not own. A certificate names its owner itself. */
public record Ownership(int id, Securable of, int owner) implements CatalogObject {}
