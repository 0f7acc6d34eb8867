package dev.parley.engine.selector;

import org.jspecify.annotations.Nullable;

/** Java's literals and numeric promotion, except that whole numbers are always long. */
final class SelectorNumbers {
    private SelectorNumbers() {}

    static Number parse(String sign, String literal) {
        if (literal.matches("0[xX].*|\\d+[lL]?")) {
            return Long.decode(sign + literal.replaceFirst("[lL]$", ""));
        }
        Number value = literal.matches(".*[fF]")
                ? (Number) Float.valueOf(sign + literal)
                : (Number) Double.valueOf(sign + literal);
        if (Double.isInfinite(value.doubleValue())) {
            throw new NumberFormatException(literal);
        }
        return value;
    }

    static boolean compare(String sign, Number a, Number b) {
        if (isWhole(a) && isWhole(b)) {
            return holds(sign, Long.compare(a.longValue(), b.longValue()), 0);
        }
        return holds(sign, promote(a, b), promote(b, a));
    }

    /** Null for a whole number divided by zero. */
    static @Nullable Number apply(char sign, Number a, Number b) {
        if (isWhole(a) && isWhole(b)) {
            return sign == '/' && b.longValue() == 0 ? null : (Number) onWhole(sign, a.longValue(), b.longValue());
        }
        double result = onFractions(sign, promote(a, b), promote(b, a));
        return a instanceof Double || b instanceof Double ? (Number) result : (Number) (float) result;
    }

    private static boolean holds(String sign, double a, double b) {
        return switch (sign) {
            case "=" -> a == b;
            case "<>" -> a != b;
            case "<" -> a < b;
            case "<=" -> a <= b;
            case ">" -> a > b;
            default -> a >= b;
        };
    }

    private static long onWhole(char sign, long a, long b) {
        return switch (sign) {
            case '+' -> a + b;
            case '-' -> a - b;
            case '*' -> a * b;
            default -> a / b;
        };
    }

    private static double onFractions(char sign, double a, double b) {
        return switch (sign) {
            case '+' -> a + b;
            case '-' -> a - b;
            case '*' -> a * b;
            default -> a / b;
        };
    }

    private static double promote(Number value, Number other) {
        return value instanceof Double || other instanceof Double ? value.doubleValue() : value.floatValue();
    }

    private static boolean isWhole(Number value) {
        return !(value instanceof Double || value instanceof Float);
    }
}
