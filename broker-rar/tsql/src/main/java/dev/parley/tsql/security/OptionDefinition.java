package dev.parley.tsql.security;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.tsql.definition.Definition;
import dev.parley.tsql.definition.DefinitionContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** CREATE or ALTER of an object whose options are checked together. An option that is not set is the empty string. */
interface OptionDefinition extends Definition {

    void create(Draft draft, DefinitionContext context, Map<String, String> values);

    void set(Draft draft, DefinitionContext context, Map<String, String> changes);

    @Override
    default void execute(Draft draft, DefinitionContext context) {
        if (creates()) {
            create(draft, context, merged(defaults(), options()));
        } else {
            set(draft, context, options());
        }
    }

    @Override
    default void alter(Draft draft, DefinitionContext context, List<String> options) {
        set(draft, context, options.stream().collect(Collectors.toMap(option -> option, this::valueOf)));
    }

    static Map<String, String> merged(Map<String, String> base, Map<String, String> changes) {
        Map<String, String> values = new HashMap<>(base);
        values.putAll(changes);
        return values;
    }

    static String required(Map<String, String> values, String option) {
        return requireNonNull(values.get(option), option);
    }

    static @Nullable String optional(Map<String, String> values, String option) {
        String value = values.get(option);
        return value == null || value.isEmpty() ? null : value;
    }
}
