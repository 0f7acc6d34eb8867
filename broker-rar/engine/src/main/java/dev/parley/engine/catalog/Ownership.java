package dev.parley.engine.catalog;

/** The owner of an object that dbo does not own. A certificate names its owner itself. */
public record Ownership(int id, Securable of, int owner) implements Defined {}
