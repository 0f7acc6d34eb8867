package dev.parley.engine.catalog.object;

/** Which side of a dialog a contract lets send a message type. */
public enum SentBy {
    INITIATOR,
    TARGET,
    ANY;

    public boolean allows(boolean initiator) {
        return this == ANY || (this == INITIATOR) == initiator;
    }
}
