package dev.parley.runtime.activation;

import dev.parley.engine.catalog.QualifiedName;
import dev.parley.runtime.config.NamedValues;
import java.util.Map;
import java.util.Set;

/**
 * A listener's activation properties, checked.
 *
 * @param maxReaders on this node
 * @param maxMessages per delivery
 */
public record ActivationOptions(QualifiedName queue, int maxReaders, int maxMessages) {

    private static final Set<String> NAMES = Set.of("queue", "maxReaders", "maxMessages");

    /** Reads the properties, or names the one that is unknown, missing or wrong. */
    public static ActivationOptions parse(Map<String, String> properties) {
        NamedValues values = new NamedValues("activation property", NAMES, properties);
        String queue =
                values.text("queue").orElseThrow(() -> values.wrong("queue", "is missing. Name the queue to serve"));
        return new ActivationOptions(
                QualifiedName.parse(queue),
                values.number("maxReaders", 8, 1, Short.MAX_VALUE),
                values.number("maxMessages", 10, 1, 10_000));
    }
}
