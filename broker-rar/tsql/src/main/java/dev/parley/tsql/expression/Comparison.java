package dev.parley.tsql.expression;

import dev.parley.tsql.value.Operators;
import dev.parley.tsql.value.Value;
import java.util.Optional;
import java.util.function.Predicate;

/** Two values and an operator such as {@code <=}. */
public record Comparison(String operator, Expression left, Expression right) implements Expression {

    @Override
    public Value in(Scope scope) {
        return of(operator, left.in(scope), right.in(scope));
    }

    @Override
    public Optional<Expression> requiredOf(Predicate<Column> column) {
        if (operator.equals("=") && left instanceof Column named && column.test(named)) {
            return Optional.of(right);
        }
        return operator.equals("=") && right instanceof Column named && column.test(named)
                ? Optional.of(left)
                : Optional.empty();
    }

    static Value of(String operator, Value left, Value right) {
        if (left.isNull() || right.isNull()) {
            return Value.NULL;
        }
        int order = Operators.compare(left, right);
        return Value.of(
                switch (operator) {
                    case "=" -> order == 0;
                    case "<" -> order < 0;
                    case ">" -> order > 0;
                    case "<=", "!>" -> order <= 0;
                    case ">=", "!<" -> order >= 0;
                    default -> order != 0;
                });
    }
}
