package dev.parley.engine.catalog.object;

import dev.parley.engine.catalog.Catalog;

/** Something that a catalog holds. Ids grow with time and are never reused, so they also say what came first. */
public interface CatalogObject {

    int id();

    default boolean isBuiltIn() {
        return id() < Catalog.FIRST_USER_ID;
    }
}
