package dev.parley.engine.catalog;

import dev.parley.BrokerException;
import dev.parley.Validation;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one catalog in the {@link CatalogFormat}. Damage shows as an {@link IllegalArgumentException}. */
final class CatalogReader {

    private static final String DECLARED = "declared.";

    private final Properties stored;

    CatalogReader(Properties stored) {
        this.stored = stored;
    }

    Definitions read() {
        int format = Integer.parseInt(text("format"));
        if (format > CatalogFormat.FORMAT) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "The stored catalog has format " + format + ", and this version of Parley reads up to format "
                            + CatalogFormat.FORMAT + ". Open the store with a newer Parley.");
        }
        Definitions builtIn = Definitions.BUILT_IN;
        return new Definitions(
                Integer.parseInt(text("nextId")),
                objects("schemaCollection", builtIn.schemaCollections(), this::schemaCollection),
                objects("messageType", builtIn.messageTypes(), this::messageType),
                objects("contract", builtIn.contracts(), this::contract),
                objects("queue", builtIn.queues(), this::queue),
                objects("service", builtIn.services(), this::service),
                stored.stringPropertyNames().stream()
                        .filter(key -> key.startsWith(DECLARED))
                        .collect(Collectors.toMap(key -> key.substring(DECLARED.length()), this::text)));
    }

    private <T> List<T> objects(String kind, List<T> builtIn, BiFunction<Integer, String, T> reader) {
        Pattern keys = Pattern.compile(kind + "\\.(\\d+)\\..*");
        Stream<T> own = stored.stringPropertyNames().stream()
                .map(keys::matcher)
                .filter(Matcher::matches)
                .map(key -> Integer.valueOf(key.group(1)))
                .distinct()
                .sorted()
                .map(id -> reader.apply(id, kind + "." + id + "."));
        return Stream.concat(builtIn.stream(), own).toList();
    }

    private SchemaCollection schemaCollection(int id, String prefix) {
        return new SchemaCollection(id, qualifiedName(prefix), text(prefix + "source"));
    }

    private MessageType messageType(int id, String prefix) {
        Validation validation = Validation.valueOf(text(prefix + "validation"));
        return new MessageType(id, text(prefix + "name"), validation, optionalNumber(prefix + "schemaCollection"));
    }

    private Contract contract(int id, String prefix) {
        Map<Integer, SentBy> types = items(prefix + "messageTypes")
                .collect(Collectors.toMap(
                        entry -> Integer.valueOf(entry.replaceFirst("/.*", "")),
                        entry -> SentBy.valueOf(entry.replaceFirst(".*/", ""))));
        return new Contract(id, text(prefix + "name"), types);
    }

    private Queue queue(int id, String prefix) {
        return new Queue(
                id,
                qualifiedName(prefix),
                flag(prefix + "enabled"),
                flag(prefix + "retention"),
                flag(prefix + "poisonHandling"),
                new Queue.Activation(
                        flag(prefix + "activation.enabled"),
                        optionalNumber(prefix + "activation.maxReaders"),
                        stored.getProperty(prefix + "activation.procedure"),
                        stored.getProperty(prefix + "activation.executeAs")));
    }

    private Service service(int id, String prefix) {
        Set<Integer> contracts =
                items(prefix + "contracts").map(Integer::valueOf).collect(Collectors.toSet());
        return new Service(id, text(prefix + "name"), Integer.parseInt(text(prefix + "queue")), contracts);
    }

    private QualifiedName qualifiedName(String prefix) {
        return new QualifiedName(text(prefix + "schema"), text(prefix + "name"));
    }

    private Stream<String> items(String key) {
        return Arrays.stream(text(key).split(",")).filter(item -> !item.isEmpty());
    }

    private boolean flag(String key) {
        return switch (text(key)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new IllegalArgumentException(key + " is neither true nor false");
        };
    }

    private @Nullable Integer optionalNumber(String key) {
        return stored.containsKey(key) ? Integer.valueOf(text(key)) : null;
    }

    private String text(String key) {
        String value = stored.getProperty(key);
        if (value == null) {
            throw new IllegalArgumentException(key + " is missing");
        }
        return value;
    }
}
