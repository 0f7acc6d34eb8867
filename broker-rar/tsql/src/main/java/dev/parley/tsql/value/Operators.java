package dev.parley.tsql.value;

import dev.parley.BrokerException;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.value.SqlType.Kind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** Arithmetic, concatenation and comparison. */
public final class Operators {

    /** The order of ORDER BY, in which NULL comes first. */
    public static final Comparator<Value> ORDER = (left, right) ->
            left.isNull() || right.isNull() ? Boolean.compare(right.isNull(), left.isNull()) : compare(left, right);

    private static final int LONGEST_KEY = 256;

    private Operators() {}

    public static Value apply(String operator, Value left, Value right) {
        Kind kind = left.kind().or(right.kind());
        if (left.isNull() || right.isNull()) {
            return Value.of(kind, null);
        }
        if (kind.isNumber()) {
            return arithmetic(operator, left, right, kind);
        }
        if (kind.isText() && operator.equals("+")) {
            String start = left.as(kind).text();
            String end = right.as(kind).text();
            ValueSizeLimit.require(kind, (long) start.length() + end.length());
            return Value.of(kind.isUnicode() ? Kind.NVARCHAR : Kind.VARCHAR, start + end)
                    .madeFrom(List.of(left, right));
        }
        if (kind.isBinary() && operator.equals("+")) {
            ValueSizeLimit.require(kind, (long) left.bytes().length + right.bytes().length);
            return Value.of(ByteBuffer.allocate(left.bytes().length + right.bytes().length)
                            .put(left.bytes())
                            .put(right.bytes())
                            .array())
                    .madeFrom(List.of(left, right));
        }
        if (kind == Kind.DATETIME && operator.matches("[+-]")) {
            Duration step = Duration.between(Dates.ZERO, right.dateTime());
            return Value.of(kind, left.dateTime().plus(operator.equals("+") ? step : step.negated()));
        }
        throw unfit(operator, left, right);
    }

    /** For two values that are not NULL. */
    public static int compare(Value left, Value right) {
        Kind kind = left.kind().or(right.kind());
        if (kind.isText()) {
            boolean exact = left.type().exact() || right.type().exact();
            return folded(left.as(kind).text(), exact)
                    .compareTo(folded(right.as(kind).text(), exact));
        }
        if (kind.isWhole()) {
            return Long.compare(left.as(kind).whole(), right.as(kind).whole());
        }
        if (kind.isNumber()) {
            return left.decimal().compareTo(right.decimal());
        }
        if (kind.isTemporal()) {
            return left.dateTime().compareTo(right.dateTime());
        }
        if (kind.isBinary()) {
            return Arrays.compareUnsigned(left.bytes(), right.bytes());
        }
        if (kind == Kind.UNIQUEIDENTIFIER) {
            return Arrays.compareUnsigned(sortKey(left.as(kind)), sortKey(right.as(kind)));
        }
        throw new BrokerException(
                SqlErrorNumber.XML_NOT_COMPARABLE,
                "Values of type xml cannot be compared or sorted. Cast them to nvarchar(max).");
    }

    /** Equal for rows that GROUP BY or DISTINCT takes as the same. */
    public static List<String> key(List<Value> row) {
        return row.stream().map(Operators::key).toList();
    }

    /** A large value is stood for by its digest, so that a set of keys holds no message body. */
    private static String key(Value value) {
        if (value.isNull()) {
            return "";
        }
        if (value.kind().isBinary() && value.size() > LONGEST_KEY) {
            return "b" + digest(value.bytes());
        }
        String text = folded(value.toString(), value.type().exact());
        if (text.length() <= LONGEST_KEY) {
            return "=" + text;
        }
        ByteBuffer characters = ByteBuffer.allocate(2 * text.length());
        characters.asCharBuffer().put(text);
        return "t" + digest(characters.array());
    }

    private static String digest(byte[] bytes) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }

    /** SQL Server compares the last group of a GUID first. */
    private static byte[] sortKey(Value guid) {
        byte[] bytes = guid.bytes();
        return ByteBuffer.allocate(16)
                .put(bytes, 10, 6)
                .put(bytes, 8, 2)
                .put(bytes, 6, 2)
                .put(bytes, 4, 2)
                .put(bytes, 0, 4)
                .array();
    }

    private static String folded(String text, boolean exact) {
        String trimmed = withoutTrailingSpaces(text);
        return exact ? trimmed : trimmed.toLowerCase(Locale.ROOT);
    }

    public static String withoutTrailingSpaces(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    private static Value arithmetic(String operator, Value left, Value right, Kind kind) {
        BigDecimal a = (kind.isWhole() ? left.as(kind) : left).decimal();
        BigDecimal b = (kind.isWhole() ? right.as(kind) : right).decimal();
        if (b.signum() == 0 && operator.matches("[/%]")) {
            throw new BrokerException(SqlErrorNumber.DIVIDE_BY_ZERO, "Divide by zero error encountered.");
        }
        if (!kind.isWhole() && operator.matches("[&|^]")) {
            throw unfit(operator, left, right);
        }
        int scale = kind == Kind.FLOAT ? SqlType.MAX_PRECISION : Math.max(6, a.scale() + b.precision() + 1);
        BigDecimal result = switch (operator) {
            case "+" -> a.add(b);
            case "-" -> a.subtract(b);
            case "*" -> a.multiply(b);
            case "/" -> a.divide(b, scale, RoundingMode.DOWN);
            case "%" -> a.remainder(b);
            case "&" -> BigDecimal.valueOf(a.longValue() & b.longValue());
            case "|" -> BigDecimal.valueOf(a.longValue() | b.longValue());
            default -> BigDecimal.valueOf(a.longValue() ^ b.longValue());
        };
        int room = SqlType.MAX_PRECISION - Math.max(0, result.precision() - result.scale());
        SqlType type = kind == Kind.DECIMAL
                ? SqlType.decimal(SqlType.MAX_PRECISION, Math.max(0, Math.min(room, result.scale())))
                : kind.type();
        return Value.of(Kind.DECIMAL, result).as(type);
    }

    private static BrokerException unfit(String operator, Value left, Value right) {
        return new BrokerException(
                SqlErrorNumber.INCOMPATIBLE_OPERANDS,
                "The operator %s does not take %s and %s. Cast one of them."
                        .formatted(operator, left.type(), right.type()));
    }
}
