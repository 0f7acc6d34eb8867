package dev.parley.engine.catalog.object;

/**
 * A JMS topic that a statement has named, so that permissions can refer to it. Other topics need no definition. It stays
 * after its last REVOKE, because the history of applied scripts knows it by its id.
 */
public record Topic(int id, String name) implements CatalogObject {

    /** Starts the name of a temporary topic, which takes no permissions. A stored format. */
    public static final String TEMPORARY_PREFIX = "temporary-topic:";

    /** The id of every topic that no statement has named. Only permissions on the database apply to it. */
    public static final int UNDEFINED = 0;
}
