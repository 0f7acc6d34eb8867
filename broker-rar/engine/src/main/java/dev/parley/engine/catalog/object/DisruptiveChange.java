package dev.parley.engine.catalog.object;

/**
 * A change of definitions that affects open dialogs. DDL writes only the catalog. Each conversation endpoint records
 * the last change that was applied to it, and is <em>reviewed</em> for the later ones when it is next locked.
 *
 * @param service with {@code contract}, for {@link Kind#CONTRACT_WITHDRAWN}; otherwise 0
 */
public record DisruptiveChange(int id, Kind kind, int service, int contract) implements CatalogObject {

    /** The names are a stored format. */
    public enum Kind {
        /** An object that any dialog may use was dropped. Those are affected that use something that is missing. */
        DROP,
        /** A service or an event notification was dropped, which affects only its own dialogs and messages. */
        NARROW_DROP,
        /** A service has stopped accepting a contract. */
        CONTRACT_WITHDRAWN,
        ERROR_BROKER_CONVERSATIONS,
        NEW_BROKER
    }
}
