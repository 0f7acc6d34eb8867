package dev.parley.engine.catalog.object;

/** Something that a catalog holds. Ids increase and are never reused, so they also give the order of creation. */
public interface CatalogObject {

    /** Objects below this id are built in. */
    int FIRST_USER_ID = 65536;

    int id();

    default boolean isBuiltIn() {
        return id() < FIRST_USER_ID;
    }
}
