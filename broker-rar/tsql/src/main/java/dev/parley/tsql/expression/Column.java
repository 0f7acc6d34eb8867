package dev.parley.tsql.expression;

import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.value.Value;

/** A column, by name. The qualifier is a table's name or alias, or empty. */
public record Column(ScriptPosition at, String qualifier, String name) implements Expression {

    @Override
    public Value in(Scope scope) {
        return scope.valueOf(this);
    }

    @Override
    public String toString() {
        return qualifier.isEmpty() ? name : qualifier + "." + name;
    }
}
