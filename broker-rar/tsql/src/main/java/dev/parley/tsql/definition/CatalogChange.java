package dev.parley.tsql.definition;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.tsql.syntax.ScriptPosition;

/** A statement that changes the catalog. */
public interface CatalogChange {

    ScriptPosition at();

    Definition.Subject subject();

    /** Runs the statement as written. */
    void execute(Draft draft, DefinitionContext context);
}
