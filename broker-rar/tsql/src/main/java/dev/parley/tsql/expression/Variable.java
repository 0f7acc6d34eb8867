package dev.parley.tsql.expression;

import dev.parley.tsql.value.SqlType;
import dev.parley.tsql.value.Value;

/** A local variable. It holds NULL until it is set, and converts whatever it is given to its type. */
public final class Variable implements Expression {

    private final SqlType type;
    private Value value;

    public Variable(SqlType type) {
        this.type = type;
        value = Value.NULL.as(type);
    }

    public Value set(Value given) {
        value = given.as(type);
        return value;
    }

    @Override
    public Value in(Scope scope) {
        return value;
    }
}
