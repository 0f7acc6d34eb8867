package dev.parley.tsql.definition;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.tsql.syntax.Position;

/** A statement that changes the catalog. */
public interface Change {

    Position at();

    Definition.Subject subject();

    /** Runs the statement as written. */
    void execute(Draft draft, Means means);
}
