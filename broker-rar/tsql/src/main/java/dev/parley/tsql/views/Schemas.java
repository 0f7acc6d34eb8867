package dev.parley.tsql.views;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.catalog.object.SchemaCollection;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The schemas that the views show: SQL Server's own four, and then those that an object is in. Found at first use. */
final class Schemas {
    private final Catalog catalog;
    private final Map<String, Long> ids = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Schemas(Catalog catalog) {
        this.catalog = catalog;
    }

    Stream<String> names() {
        return ids().entrySet().stream().sorted(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
    }

    /** Null for a schema that only a session's procedure is in. */
    @Nullable
    Long idOf(String schema) {
        return ids().get(schema);
    }

    private Map<String, Long> ids() {
        if (ids.isEmpty()) {
            Stream<QualifiedName> names = Stream.concat(
                    catalog.queues().all().stream().map(Queue::name),
                    catalog.schemaCollections().all().stream().map(SchemaCollection::name));
            Stream.concat(
                            Stream.of(QualifiedName.DEFAULT_SCHEMA, "guest", "INFORMATION_SCHEMA", "sys"),
                            names.map(QualifiedName::schema))
                    .forEachOrdered(schema -> ids.putIfAbsent(schema, ids.size() + 1L));
        }
        return ids;
    }
}
