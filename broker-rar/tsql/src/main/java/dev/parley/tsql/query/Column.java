package dev.parley.tsql.query;

import dev.parley.tsql.syntax.Position;
import dev.parley.tsql.value.Value;

/** A column, by name. The qualifier is a table's name or alias, or empty. */
public record Column(Position at, String qualifier, String name) implements Expression {

    @Override
    public Value in(Scope scope) {
        return scope.valueOf(this);
    }

    @Override
    public String toString() {
        return qualifier.isEmpty() ? name : qualifier + "." + name;
    }
}
