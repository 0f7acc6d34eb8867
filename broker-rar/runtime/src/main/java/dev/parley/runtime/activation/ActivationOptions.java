package dev.parley.runtime.activation;

import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.runtime.config.NamedValues;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A listener's activation properties, checked.
 *
 * @param contracts the names of those that the listener serves; all if empty
 * @param maxReaders on this node
 * @param maxMessages per delivery
 */
public record ActivationOptions(QualifiedName queue, Set<String> contracts, int maxReaders, int maxMessages) {

    private static final Set<String> NAMES = Set.of("queue", "contracts", "maxReaders", "maxMessages");

    private static final Pattern NAME = Pattern.compile("\\[((?:[^\\]]|]])+)]|[^,\\s][^,]*");

    /** Reads the properties, or names the one that is unknown, missing or wrong. */
    public static ActivationOptions parse(Map<String, String> properties) {
        NamedValues values = new NamedValues("activation property", NAMES, properties);
        String queue =
                values.text("queue").orElseThrow(() -> values.wrong("queue", "is missing. Name the queue to serve"));
        return new ActivationOptions(
                QualifiedName.parse(queue),
                values.text("contracts").map(ActivationOptions::names).orElse(Set.of()),
                maxReaders(values),
                values.number("maxMessages", 10, 1, 10_000));
    }

    public static int maxReaders(NamedValues properties) {
        return properties.number("maxReaders", 8, 1, Short.MAX_VALUE);
    }

    /** Finds the queue and the contracts, or says which does not exist. */
    public ReceiveSource source(Catalogs catalogs) {
        return ReceiveSource.of(catalogs, queue, contracts, maxMessages);
    }

    /** Names between commas. One that holds a comma goes in square brackets, as any name may. */
    private static Set<String> names(String list) {
        return NAME.matcher(list)
                .results()
                .map(name -> name.group(1) != null
                        ? name.group(1).replace("]]", "]")
                        : name.group().strip())
                .collect(Collectors.toUnmodifiableSet());
    }
}
