package dev.parley.tsql.definition;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.tsql.syntax.ScriptPosition;
import java.util.function.Consumer;

/** DROP of one object. */
public record Drop(ScriptPosition at, Definition.Subject subject, Consumer<Draft> effect) implements CatalogChange {

    @Override
    public void execute(Draft draft, DefinitionContext context) {
        effect.accept(draft);
    }
}
