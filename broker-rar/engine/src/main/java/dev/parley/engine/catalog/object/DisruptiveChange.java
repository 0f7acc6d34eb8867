package dev.parley.engine.catalog.object;

/**
 * A change of definitions that affects open dialogs. Each endpoint records the last one that it has been reviewed for,
 * so DDL itself writes only the catalog.
 *
 * @param service with {@code contract}, for {@link Kind#CONTRACT_WITHDRAWN}; otherwise 0
 */
public record DisruptiveChange(int id, Kind kind, int service, int contract) implements CatalogObject {

    /** The names are a stored format. */
    public enum Kind {
        /** Something was dropped. What is missing from the catalog says the rest. */
        DROP,
        /** A service has stopped accepting a contract. */
        CONTRACT_WITHDRAWN,
        ERROR_BROKER_CONVERSATIONS,
        NEW_BROKER
    }
}
