package dev.parley.wildfly.extension.definitions;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jboss.logging.Logger;

/** The properties of one definition that have not been dealt with yet. */
final class DefinitionProperties {

    private static final Logger LOG = Logger.getLogger(DefinitionProperties.class);

    private final Parsed definition;
    private final Map<String, String> left = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    DefinitionProperties(Parsed definition) {
        this.definition = definition;
        left.putAll(definition.properties());
    }

    Optional<String> take(String name) {
        return Optional.ofNullable(left.remove(name));
    }

    void accept(Set<String> names) {
        names.forEach(left::remove);
    }

    /**
     * Refuses what Parley cannot do. An unknown property is refused only if the definition names Parley. Otherwise it
     * gets a warning, since it had no effect on Artemis either.
     */
    void check(ArtemisProperties known) {
        for (ArtemisProperties.Limit limit : known.limits()) {
            take(limit.property()).ifPresent(limit::check);
        }
        accept(known.tuning());
        if (left.isEmpty()) {
            return;
        }
        String problem = "Parley does not know the properties %s. Correct or remove them.".formatted(left.keySet());
        if (Ownership.namesParley(definition.text("resourceAdapter"))) {
            throw new IllegalArgumentException(problem);
        }
        LOG.warnf("The definition of %s has properties with no effect. %s", definition.text("jndiName"), problem);
    }
}
