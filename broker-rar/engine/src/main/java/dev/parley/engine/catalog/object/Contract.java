package dev.parley.engine.catalog.object;

import java.util.Map;

/** A contract: who may send which message types, by their ids. It never changes. */
public record Contract(int id, String name, Map<Integer, SentBy> messageTypes) implements CatalogObject {

    public static final String DEFAULT_NAME = "DEFAULT";

    public Contract {
        messageTypes = Map.copyOf(messageTypes);
    }

    public boolean allows(MessageType type, boolean initiator) {
        SentBy sentBy = messageTypes.get(type.id());
        return sentBy != null && sentBy.allows(initiator);
    }
}
