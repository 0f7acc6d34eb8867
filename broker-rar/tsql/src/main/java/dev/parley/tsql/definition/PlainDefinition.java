package dev.parley.tsql.definition;

import dev.parley.engine.catalog.edit.Draft;
import java.util.List;

/** A definition that needs only the catalog, and whose options do not depend on each other. */
public interface PlainDefinition extends Definition {

    void execute(Draft draft);

    void alter(Draft draft, String option);

    @Override
    default void execute(Draft draft, DefinitionContext context) {
        execute(draft);
    }

    @Override
    default void alter(Draft draft, DefinitionContext context, List<String> options) {
        options.forEach(option -> alter(draft, option));
    }
}
