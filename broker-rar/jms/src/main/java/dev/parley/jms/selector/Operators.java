package dev.parley.jms.selector;

import java.util.List;
import java.util.function.Predicate;

/** SQL's three-valued logic. NULL makes a result unknown; values of unlike types make a comparison false. */
final class Operators {
    /** One operation in a chain of them. */
    record Step(char sign, Expression operand) {}

    private Operators() {}

    /** OR if one true part is decisive, AND if one false part is. */
    static Expression junction(boolean decisive, List<Expression> parts) {
        return fields -> {
            Boolean result = !decisive;
            for (Expression part : parts) {
                if (!(part.valueIn(fields) instanceof Boolean truth)) {
                    result = null;
                } else if (truth == decisive) {
                    return decisive;
                }
            }
            return result;
        };
    }

    static Expression not(Expression operand) {
        return fields -> operand.valueIn(fields) instanceof Boolean truth ? !truth : null;
    }

    static Expression compare(String sign, Expression left, Expression right) {
        return fields -> {
            Object one = left.valueIn(fields);
            Object other = right.valueIn(fields);
            if (one == null || other == null) {
                return null;
            }
            if (one instanceof Number a && other instanceof Number b) {
                return Numbers.compare(sign, a, b);
            }
            return one.getClass() == other.getClass() && sign.equals(one.equals(other) ? "=" : "<>");
        };
    }

    static Expression between(boolean negated, Expression value, Expression low, Expression high) {
        return junction(
                negated,
                List.of(compare(negated ? "<" : ">=", value, low), compare(negated ? ">" : "<=", value, high)));
    }

    static Expression text(Expression field, Predicate<String> test) {
        return fields -> {
            Object value = field.valueIn(fields);
            return value == null ? null : value instanceof String text && test.test(text);
        };
    }

    static Expression arithmetic(Expression first, List<Step> steps) {
        return fields -> {
            Object result = first.valueIn(fields);
            for (Step step : steps) {
                result = result instanceof Number a && step.operand().valueIn(fields) instanceof Number b
                        ? Numbers.apply(step.sign(), a, b)
                        : null;
            }
            return result;
        };
    }
}
