package dev.parley.engine.catalog.object;

/** A GRANT or a DENY. There is at most one for a principal, a permission and an object. */
public record Grant(int id, int principal, Permission permission, Securable on, boolean denied)
        implements CatalogObject {}
