package dev.parley.engine.catalog.object;

/** Something that a catalog holds. Ids grow with time and are never reused, so they also say what came first. */
public interface CatalogObject {

    /** Objects below this id are built in. */
    int FIRST_USER_ID = 65536;

    int id();

    default boolean isBuiltIn() {
        return id() < FIRST_USER_ID;
    }
}
