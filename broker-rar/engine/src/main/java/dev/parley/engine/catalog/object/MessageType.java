package dev.parley.engine.catalog.object;

import dev.parley.Validation;
import org.jspecify.annotations.Nullable;

/** A message type. It names a schema collection exactly when its validation is VALID_XML. */
public record MessageType(
        int id,
        String name,
        Validation validation,
        @Nullable Integer schemaCollection) implements CatalogObject {

    public static final String SYSTEM = "http://schemas.microsoft.com/SQL/ServiceBroker/";

    public static final MessageType ERROR = new MessageType(1, SYSTEM + "Error", Validation.WELL_FORMED_XML, null);
    public static final MessageType END_DIALOG = new MessageType(2, SYSTEM + "EndDialog", Validation.EMPTY, null);
    public static final MessageType TIMER = new MessageType(5, SYSTEM + "DialogTimer", Validation.EMPTY, null);
    public static final MessageType DEFAULT = new MessageType(14, "DEFAULT", Validation.NONE, null);
}
