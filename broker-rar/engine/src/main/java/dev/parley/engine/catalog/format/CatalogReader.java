package dev.parley.engine.catalog.format;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.BuiltIn;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.DatabaseOptions;
import dev.parley.engine.catalog.object.Route;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads one catalog in the {@link CatalogFormat}. Damage shows as an {@link IllegalArgumentException}. */
final class CatalogReader {

    private static final String DECLARED = "declared.";

    private static final Pattern OBJECT_KEY = Pattern.compile("((?:dropped\\.)?[^.]+)\\.(\\d+)\\.");

    private final Properties stored;
    private final Map<String, Set<String>> ids = new HashMap<>();

    CatalogReader(Properties stored) {
        this.stored = stored;
        for (String key : stored.stringPropertyNames()) {
            Matcher object = OBJECT_KEY.matcher(key);
            if (object.lookingAt()) {
                ids.computeIfAbsent(object.group(1), unused -> new HashSet<>()).add(object.group(2));
            }
        }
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
                        top.has("broker.restored") && top.flag("broker.restored"),
                        top.quota("broker.transmission.")),
                stored.stringPropertyNames().stream()
                        .filter(key -> key.startsWith(DECLARED))
                        .collect(Collectors.toMap(key -> key.substring(DECLARED.length()), top::text)));
    }

    private static Stream<CatalogObject> builtIn(Attributes top) {
        boolean firstRoute = !top.has("broker.firstRoute") || top.flag("broker.firstRoute");
        return BuiltIn.OBJECTS.stream().filter(object -> firstRoute || !object.equals(Route.AUTO_CREATED_LOCAL));
    }

    private Stream<CatalogObject> objects(String prefix) {
        return StoredKind.all().flatMap(kind -> kind.read(stored, prefix, ids));
    }
}
