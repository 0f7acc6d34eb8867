package dev.parley.tsql.definition;

import dev.parley.engine.catalog.edit.Draft;

/** A definition that both sides of a dialog need, so that scripts for two databases each have it. */
public interface SharedDefinition extends PlainDefinition {
    /** Whether the existing object is as this CREATE would make it. */
    boolean describes(Draft draft);
}
