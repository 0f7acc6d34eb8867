package dev.parley.engine.catalog;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes one catalog in the {@link CatalogFormat}. */
final class CatalogWriter {

    private final Properties stored = new Properties();

    String write(Definitions definitions) {
        stored.setProperty("format", String.valueOf(CatalogFormat.FORMAT));
        stored.setProperty("nextId", String.valueOf(definitions.nextId()));
        definitions.schemaCollections().forEach(this::add);
        definitions.messageTypes().forEach(this::add);
        definitions.contracts().forEach(this::add);
        definitions.queues().forEach(this::add);
        definitions.services().forEach(this::add);
        definitions.declared().forEach((key, value) -> stored.setProperty("declared." + key, value));
        return text();
    }

    private void add(SchemaCollection collection) {
        put("schemaCollection", collection.id(), "schema", collection.name().schema());
        put("schemaCollection", collection.id(), "name", collection.name().name());
        put("schemaCollection", collection.id(), "source", collection.source());
    }

    private void add(MessageType type) {
        put("messageType", type.id(), "name", type.name());
        put("messageType", type.id(), "validation", type.validation());
        put("messageType", type.id(), "schemaCollection", type.schemaCollection());
    }

    private void add(Contract contract) {
        String entries = new TreeMap<>(contract.messageTypes())
                .entrySet().stream()
                        .map(entry -> entry.getKey() + "/" + entry.getValue())
                        .collect(Collectors.joining(","));
        put("contract", contract.id(), "name", contract.name());
        put("contract", contract.id(), "messageTypes", entries);
    }

    private void add(Queue queue) {
        put("queue", queue.id(), "schema", queue.name().schema());
        put("queue", queue.id(), "name", queue.name().name());
        put("queue", queue.id(), "enabled", queue.enabled());
        put("queue", queue.id(), "retention", queue.retention());
        put("queue", queue.id(), "poisonHandling", queue.poisonHandling());
        put("queue", queue.id(), "activation.enabled", queue.activation().enabled());
        put("queue", queue.id(), "activation.maxReaders", queue.activation().maxReaders());
        put("queue", queue.id(), "activation.procedure", queue.activation().procedure());
        put("queue", queue.id(), "activation.executeAs", queue.activation().executeAs());
    }

    private void add(Service service) {
        String contracts =
                service.contracts().stream().sorted().map(String::valueOf).collect(Collectors.joining(","));
        put("service", service.id(), "name", service.name());
        put("service", service.id(), "queue", service.queue());
        put("service", service.id(), "contracts", contracts);
    }

    private void put(String kind, int id, String attribute, @Nullable Object value) {
        if (id >= Catalog.FIRST_USER_ID && value != null) {
            stored.setProperty(kind + "." + id + "." + attribute, value.toString());
        }
    }

    /** Only the stream form of {@code store} escapes everything outside printable ASCII. Its comment is a date. */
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
