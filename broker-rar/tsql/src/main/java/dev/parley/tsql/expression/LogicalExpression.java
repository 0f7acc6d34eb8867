package dev.parley.tsql.expression;

import dev.parley.tsql.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Conditions joined by AND, or by OR, in three-valued logic. */
public record LogicalExpression(boolean all, List<Expression> parts) implements Expression {

    public static Expression of(boolean all, List<Expression> parts) {
        return parts.size() == 1 ? parts.get(0) : new LogicalExpression(all, parts);
    }

    public static Expression not(Expression condition) {
        return scope -> {
            Value value = condition.in(scope);
            return value.isNull() ? value : Value.of(value.isFalse());
        };
    }

    @Override
    public Value in(Scope scope) {
        Value result = Value.of(all);
        for (Expression part : parts) {
            Value value = part.in(scope);
            if (all ? value.isFalse() : value.isTrue()) {
                return value;
            }
            result = value.isNull() ? value : result;
        }
        return result;
    }

    @Override
    public Optional<Expression> requiredOf(Predicate<Column> column) {
        return all
                ? parts.stream()
                        .flatMap(part -> part.requiredOf(column).stream())
                        .findFirst()
                : Optional.empty();
    }
}
