package dev.parley.engine.catalog.format;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.BuiltIn;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.DatabaseOptions;
import dev.parley.engine.catalog.object.Route;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads one catalog in the {@link CatalogFormat}. Damage shows as an {@link IllegalArgumentException}. */
final class CatalogReader {

    private static final String DECLARED = "declared.";

    private final Properties stored;

    CatalogReader(Properties stored) {
        this.stored = stored;
    }

    Definitions read() {
        Attributes top = new Attributes(stored, "");
        int format = top.number("format");
        if (format > CatalogFormat.FORMAT) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "The stored catalog has format " + format + ", and this version of Parley reads up to format "
                            + CatalogFormat.FORMAT + ". Open the store with a newer Parley.");
        }
        return new Definitions(
                top.number("nextId"),
                Stream.concat(builtIn(top), objects("")).toList(),
                objects("dropped.").toList(),
                new DatabaseOptions(
                        !top.has("broker.enabled") || top.flag("broker.enabled"),
                        top.has("broker.honorPriority") && top.flag("broker.honorPriority"),
                        top.has("broker.instance") ? UUID.fromString(top.text("broker.instance")) : null,
                        top.has("broker.restored") && top.flag("broker.restored")),
                stored.stringPropertyNames().stream()
                        .filter(key -> key.startsWith(DECLARED))
                        .collect(Collectors.toMap(key -> key.substring(DECLARED.length()), top::text)));
    }

    private static Stream<CatalogObject> builtIn(Attributes top) {
        boolean firstRoute = !top.has("broker.firstRoute") || top.flag("broker.firstRoute");
        return BuiltIn.OBJECTS.stream().filter(object -> firstRoute || !object.equals(Route.AUTO_CREATED_LOCAL));
    }

    private Stream<CatalogObject> objects(String prefix) {
        return StoredKind.all().flatMap(kind -> kind.read(stored, prefix));
    }
}
