package dev.parley.tsql.definition;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.tsql.syntax.ScriptPosition;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * DROP of one object.
 *
 * @param sharedId finds the object, if it is of a kind that has {@link SharedDefinition}s
 */
public record Drop(
        ScriptPosition at,
        Definition.Subject subject,
        Consumer<Draft> effect,
        Function<Draft, Optional<Integer>> sharedId)
        implements CatalogChange {
    public Drop(ScriptPosition at, Definition.Subject subject, Consumer<Draft> effect) {
        this(at, subject, effect, draft -> Optional.empty());
    }

    @Override
    public void execute(Draft draft, DefinitionContext context) {
        effect.accept(draft);
    }
}
