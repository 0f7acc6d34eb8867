package dev.parley.engine.selector;

import java.util.List;
import java.util.function.Predicate;

/** SQL's three-valued logic. NULL makes a result unknown; values of unlike types make a comparison false. */
final class SelectorOperators {
    /** One operation in a chain of them. */
    record Step(char sign, SelectorExpression operand) {}

    private SelectorOperators() {}

    /** Joins conditions with OR if {@code decisive} is true, and with AND if it is false. */
    static SelectorExpression junction(boolean decisive, List<SelectorExpression> parts) {
        return fields -> {
            Boolean result = !decisive;
            for (SelectorExpression part : parts) {
                if (!(part.valueIn(fields) instanceof Boolean truth)) {
                    result = null;
                } else if (truth == decisive) {
                    return decisive;
                }
            }
            return result;
        };
    }

    static SelectorExpression not(SelectorExpression operand) {
        return fields -> operand.valueIn(fields) instanceof Boolean truth ? !truth : null;
    }

    static SelectorExpression compare(String sign, SelectorExpression left, SelectorExpression right) {
        return fields -> {
            Object one = left.valueIn(fields);
            Object other = right.valueIn(fields);
            if (one == null || other == null) {
                return null;
            }
            if (one instanceof Number a && other instanceof Number b) {
                return SelectorNumbers.compare(sign, a, b);
            }
            return one.getClass() == other.getClass() && sign.equals(one.equals(other) ? "=" : "<>");
        };
    }

    static SelectorExpression between(
            boolean negated, SelectorExpression value, SelectorExpression low, SelectorExpression high) {
        return junction(
                negated,
                List.of(compare(negated ? "<" : ">=", value, low), compare(negated ? ">" : "<=", value, high)));
    }

    static SelectorExpression text(SelectorExpression field, Predicate<String> test) {
        return fields -> {
            Object value = field.valueIn(fields);
            return value == null ? null : value instanceof String text && test.test(text);
        };
    }

    static SelectorExpression arithmetic(SelectorExpression first, List<Step> steps) {
        return fields -> {
            Object result = first.valueIn(fields);
            for (Step step : steps) {
                result = result instanceof Number a && step.operand().valueIn(fields) instanceof Number b
                        ? SelectorNumbers.apply(step.sign(), a, b)
                        : null;
            }
            return result;
        };
    }
}
