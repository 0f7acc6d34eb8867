package dev.parley.tsql.definition;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.tsql.syntax.Position;
import java.util.function.Consumer;

/** DROP of one object. */
public record Drop(Position at, Definition.Subject subject, Consumer<Draft> effect) implements Change {

    @Override
    public void execute(Draft draft, Means means) {
        effect.accept(draft);
    }
}
