package dev.parley.engine.catalog.format;

import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.DatabaseOptions;
import dev.parley.engine.catalog.object.Route;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;

/** Writes one catalog in the {@link CatalogFormat}. */
final class CatalogWriter {

    private final Properties stored = new Properties();

    String write(Definitions definitions) {
        DatabaseOptions options = definitions.options();
        new Attributes(stored, "")
                .put("format", CatalogFormat.FORMAT)
                .put("nextId", definitions.nextId())
                .putUnless(true, "broker.enabled", options.enabled())
                .putUnless(false, "broker.honorPriority", options.honorPriority())
                .putUnless(true, "broker.firstRoute", definitions.objects().contains(Route.AUTO_CREATED_LOCAL))
                .putUnless(false, "broker.restored", options.restored())
                .putQuota("broker.transmission.", options.transmissionQuota())
                .put("broker.instance", options.instance());
        add("", definitions.objects());
        add("dropped.", definitions.dropped());
        definitions.declared().forEach((key, value) -> stored.setProperty("declared." + key, value));
        return text();
    }

    private void add(String prefix, List<CatalogObject> objects) {
        List<CatalogObject> own = objects.stream()
                .filter(object -> !object.isBuiltIn() && !object.equals(Route.AUTO_CREATED_LOCAL))
                .toList();
        StoredKind.all().forEach(kind -> kind.write(own, stored, prefix));
    }

    /**
     * Only the stream form of {@code Properties.store} escapes all but printable ASCII. It adds a date as a comment,
     * which is removed.
     */
    private String text() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            stored.store(bytes, null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toString(StandardCharsets.US_ASCII)
                .lines()
                .filter(line -> !line.startsWith("#"))
                .sorted()
                .collect(Collectors.joining("\n", "", "\n"));
    }
}
