package dev.parley.tsql.expression;

import dev.parley.tsql.value.Value;
import java.util.Optional;
import java.util.function.Predicate;

/** A value to be worked out. A condition is one of type bit, with NULL for unknown. */
public interface Expression {

    Value in(Scope scope);

    /**
     * If this is a condition that requires the column to equal something, returns that. It lets a table read fewer
     * rows.
     */
    default Optional<Expression> requiredOf(Predicate<Column> column) {
        return Optional.empty();
    }

    /** An expression that is always the same. */
    record Constant(Value value) implements Expression {
        @Override
        public Value in(Scope scope) {
            return value;
        }
    }
}
