package dev.parley.adapter.subsystem;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.BuiltIn;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.CatalogObject;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The names of a catalog's queues in the management model: {@code Orders} in the default schema, else {@code sales.Orders}. Immutable. */
final class QueueNames {
    private final Catalog catalog;
    private final Map<String, QualifiedName> queues = new TreeMap<>();

    QueueNames(Catalog catalog) {
        this.catalog = catalog;
        Stream.concat(
                        catalog.queues().all().stream().filter(queue -> queue.id() >= CatalogObject.FIRST_USER_ID),
                        Stream.of(BuiltIn.MAILBOX_QUEUE))
                .forEach(queue -> queues.put(nameOf(queue.name()), queue.name()));
    }

    Catalog catalog() {
        return catalog;
    }

    Set<String> all() {
        return Collections.unmodifiableSet(queues.keySet());
    }

    Optional<QualifiedName> find(String name) {
        return Optional.ofNullable(queues.get(name));
    }

    /** One of these names as a statement takes it. Any other text is returned as it is. */
    String inStatement(String name) {
        return find(name).map(QualifiedName::toString).orElse(name);
    }

    private String nameOf(QualifiedName queue) {
        String plain = queue.schema().equalsIgnoreCase(QualifiedName.DEFAULT_SCHEMA)
                ? queue.name()
                : queue.schema() + "." + queue.name();
        // In an address, a star and brackets stand for several resources.
        boolean usable = !plain.equals("*")
                && !plain.startsWith("[")
                && !queues.containsKey(plain)
                && !meansAnother(plain, queue);
        return usable ? plain : quoted(queue.schema()) + "." + quoted(queue.name());
    }

    /** A name must not stand for one queue here and for another in a statement. */
    private boolean meansAnother(String name, QualifiedName queue) {
        try {
            QualifiedName meant = QualifiedName.parse(name);
            return !meant.equals(queue) && catalog.queues().find(meant).isPresent();
        } catch (BrokerException noStatementTakesIt) {
            return false;
        }
    }

    private static String quoted(String part) {
        return '"' + part.replace("\"", "\"\"") + '"';
    }
}
