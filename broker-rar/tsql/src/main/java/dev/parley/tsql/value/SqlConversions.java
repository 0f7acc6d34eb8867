package dev.parley.tsql.value;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.engine.xml.BodyEncoding;
import dev.parley.engine.xml.BodyText;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.value.SqlType.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** CAST and CONVERT, and the implicit conversions of assignments and operators. */
public final class SqlConversions {

    private static final Pattern WHOLE = Pattern.compile("[+-]?\\d*");
    private static final Pattern FRACTION = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,3})?");
    private static final Pattern GUID = Pattern.compile("\\{?(\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12})");

    private static final int LONGEST_NUMBER = 1000;

    private SqlConversions() {}

    /**
     * Converts a value.
     *
     * @param style CONVERT's third argument, or 0
     */
    public static Value convert(Value from, SqlType to, int style) {
        return ValueSizeLimit.converted(from, convertWithoutLimit(from, to, style));
    }

    /**
     * Converts with no limit on size. It is only for a result that is shown, which the script cannot keep and enlarge.
     */
    static Value convertWithoutLimit(Value from, SqlType to, int style) {
        if (from.isNull()) {
            return new Value(to, null);
        }
        Value result = switch (to.kind()) {
            case NULL -> throw refused(from, to);
            case BINARY, VARBINARY -> toBinary(from, to, style);
            case CHAR, VARCHAR, NCHAR, NVARCHAR -> toText(from, to, style);
            case UNIQUEIDENTIFIER -> new Value(to, guid(from, to));
            case BIT, TINYINT, SMALLINT, INT, BIGINT -> new Value(to, whole(from, to));
            case DECIMAL -> new Value(to, decimal(from, to));
            case FLOAT -> new Value(to, finite(amount(from, to).doubleValue()));
            case TIME, DATE, DATETIME, DATETIME2 -> new Value(to, Dates.convert(from, to, style));
            case XML -> new Value(to, xml(from, to, style));
        };
        return result.afterLoss(from.lossy());
    }

    static BigDecimal number(String text, Kind target) {
        String digits = requireFewDigits(text.strip());
        if (target.isWhole()
                ? !WHOLE.matcher(digits).matches()
                : !FRACTION.matcher(digits).matches()) {
            throw new BrokerException(
                    target.isWhole() ? SqlErrorNumber.BAD_WHOLE_NUMBER : SqlErrorNumber.CONVERSION_FAILED,
                    "The text " + shown(text) + " cannot be converted to " + target.type() + ".");
        }
        return digits.matches("[+-]?") ? BigDecimal.ZERO : new BigDecimal(digits);
    }

    /** Limits a number's length, because the time to parse it grows with the square of that. */
    static String requireFewDigits(String number) {
        if (number.length() > LONGEST_NUMBER) {
            throw new BrokerException(
                    SqlErrorNumber.NUMBER_TOO_LONG,
                    shown(number) + " is over the limit of " + LONGEST_NUMBER
                            + " characters for a number. Shorten it.");
        }
        return number;
    }

    static BrokerException refused(Value from, SqlType to) {
        return new BrokerException(
                SqlErrorNumber.CONVERSION_NOT_ALLOWED,
                "A value of type " + from.type() + " cannot be converted to " + to + ".");
    }

    static BrokerException overflow(Object value, SqlType to) {
        return new BrokerException(
                SqlErrorNumber.ARITHMETIC_OVERFLOW,
                "Arithmetic overflow: " + value + " does not fit the type " + to + ".");
    }

    static String shown(String text) {
        return "'" + (text.length() > 60 ? text.substring(0, 60) + "..." : text) + "'";
    }

    private static double finite(double number) {
        if (!Double.isFinite(number)) {
            throw overflow("the number", Kind.FLOAT.type());
        }
        return number;
    }

    /**
     * Converts to binary. Only whole Unicode text keeps its charset. Cut or padded bytes may no longer be text, and
     * scripts use varchar to edit bytes of any kind.
     */
    private static Value toBinary(Value from, SqlType to, int style) {
        byte[] whole = binary(from, style);
        byte[] fitted = Encodings.fit(whole, to, from.kind().isNumber());
        BodyEncoding encoding = from.kind().isUnicode() && style == 0
                ? BodyEncoding.bytesIn(BodyValues.charsetOf(from))
                : from.encoding();
        boolean lost = from.type().isNarrow()
                && style == 0
                && from.data() instanceof String text
                && !from.type().codePage().keeps(text);
        return new Value(to, fitted, fitted.length == whole.length ? encoding : BodyEncoding.BYTES, lost);
    }

    private static Value toText(Value from, SqlType to, int style) {
        String text = text(from, to, style);
        String kept = fit(to.isNarrow() ? to.codePage().narrowed(text) : text, to, from);
        return new Value(to, kept).afterLoss(to.isNarrow() && hasLost(text, kept));
    }

    /** Whether a code page has replaced a character of the text with a question mark. */
    private static boolean hasLost(String text, String kept) {
        for (int at = 0; at < Math.min(text.length(), kept.length()); at++) {
            if (kept.charAt(at) == '?' && text.charAt(at) != '?') {
                return true;
            }
        }
        return false;
    }

    private static byte[] binary(Value from, int style) {
        if (!from.kind().isText() || style == 0) {
            return Encodings.bytes(from);
        }
        String digits = from.text();
        if (digits.length() % 2 != 0 || !digits.matches(style == 1 ? "0[xX]\\p{XDigit}*" : "\\p{XDigit}*")) {
            throw new BrokerException(
                    SqlErrorNumber.CONVERSION_FAILED,
                    "The text " + shown(digits) + " is not hexadecimal in style " + style + ".");
        }
        return HexFormat.of().parseHex(digits.substring(style == 1 ? 2 : 0));
    }

    private static String text(Value from, SqlType to, int style) {
        Object data = requireNonNull(from.data());
        if (data instanceof byte[] bytes) {
            if (style != 0) {
                return (style == 1 ? "0x" : "") + HexFormat.of().withUpperCase().formatHex(bytes);
            }
            return from.encoding().text()
                    ? BodyText.decode(bytes, requireNonNull(from.encoding().charset()))
                    : Encodings.text(bytes, to);
        }
        if (data instanceof String text) {
            return text;
        }
        if (data instanceof LocalDateTime time) {
            return Dates.format(time, from.type(), style);
        }
        if (data instanceof Double) {
            MathContext digits = new MathContext(style == 0 ? 6 : 15);
            return from.decimal().round(digits).stripTrailingZeros().toPlainString();
        }
        return data instanceof BigDecimal number
                ? number.toPlainString()
                : data.toString().toUpperCase(Locale.ROOT);
    }

    private static String fit(String text, SqlType to, Value from) {
        String start = to.isNarrow()
                ? to.codePage().prefix(text, to.size())
                : text.substring(0, Math.min(text.length(), to.size()));
        if (start.length() == text.length()) {
            return padded(text, to);
        }
        if (from.kind().isWhole() && from.kind() != Kind.BIGINT && !to.kind().isUnicode()) {
            return "*";
        }
        if (from.kind().isNumber() || from.kind() == Kind.UNIQUEIDENTIFIER || from.kind() == Kind.XML) {
            throw overflow(shown(text), to);
        }
        return padded(start, to);
    }

    private static String padded(String text, SqlType to) {
        if ((to.kind() != Kind.CHAR && to.kind() != Kind.NCHAR) || to.size() == SqlType.MAX) {
            return text;
        }
        return text + " ".repeat(to.size() - (to.isNarrow() ? to.codePage().encode(text).length : text.length()));
    }

    private static UUID guid(Value from, SqlType to) {
        if (from.data() instanceof UUID same) {
            return same;
        }
        if (from.data() instanceof byte[] bytes) {
            return Encodings.guid(bytes);
        }
        if (!from.kind().isText()) {
            throw refused(from, to);
        }
        Matcher guid = GUID.matcher(from.text());
        if (!guid.lookingAt()) {
            throw new BrokerException(
                    SqlErrorNumber.BAD_GUID, "The text " + shown(from.text()) + " is no uniqueidentifier.");
        }
        return UUID.fromString(guid.group(1));
    }

    private static long whole(Value from, SqlType to) {
        Kind kind = to.kind();
        if (from.data() instanceof byte[] bytes) {
            long number = Encodings.whole(bytes, kind);
            return kind == Kind.BIT ? Long.signum(Math.abs(number)) : number;
        }
        if (kind == Kind.BIT && from.kind().isText() && from.text().strip().matches("(?i)true|false")) {
            return Boolean.parseBoolean(from.text().strip()) ? 1 : 0;
        }
        BigDecimal amount = amount(from, to);
        if (kind == Kind.BIT) {
            return Math.abs(amount.signum());
        }
        BigInteger number = amount.toBigInteger();
        if (kind == Kind.TINYINT
                ? number.signum() < 0 || number.bitLength() > 8
                : number.bitLength() >= 8 * kind.width()) {
            throw overflow(number, to);
        }
        return number.longValue();
    }

    private static BigDecimal decimal(Value from, SqlType to) {
        BigDecimal number = amount(from, to).setScale(to.scale(), RoundingMode.HALF_UP);
        if (number.precision() > to.size()) {
            throw overflow(from, to);
        }
        return number;
    }

    private static BigDecimal amount(Value from, SqlType to) {
        if (from.kind().isText()) {
            return number(from.text(), to.kind());
        }
        if (!from.kind().isNumber()) {
            throw refused(from, to);
        }
        return from.decimal();
    }

    private static String xml(Value from, SqlType to, int style) {
        if (from.data() instanceof byte[] bytes) {
            return XmlText.normalized(XmlText.decode(bytes, from.encoding().charset()), style == 1);
        }
        if (!(from.data() instanceof String text)) {
            throw refused(from, to);
        }
        return from.kind() == Kind.XML ? text : XmlText.normalized(text, style == 1);
    }
}
