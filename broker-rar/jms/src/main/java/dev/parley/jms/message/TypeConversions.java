package dev.parley.jms.message;

import static java.util.Objects.requireNonNull;

import jakarta.jms.MessageFormatException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The specification's table of which type can be read as which. Null is read as {@code valueOf((String) null)} would. */
final class TypeConversions {
    private TypeConversions() {}

    static boolean toBoolean(@Nullable Object value) throws MessageFormatException {
        return value instanceof Boolean truth ? truth : Boolean.parseBoolean(text(value, "boolean"));
    }

    static byte toByte(@Nullable Object value) throws MessageFormatException {
        return value instanceof Byte number ? number : Byte.parseByte(whole(value, "byte"));
    }

    static short toShort(@Nullable Object value) throws MessageFormatException {
        return value instanceof Byte || value instanceof Short
                ? ((Number) value).shortValue()
                : Short.parseShort(whole(value, "short"));
    }

    static int toInt(@Nullable Object value) throws MessageFormatException {
        return fitsInt(value) && value instanceof Number number
                ? number.intValue()
                : Integer.parseInt(whole(value, "int"));
    }

    static long toLong(@Nullable Object value) throws MessageFormatException {
        return (fitsInt(value) || value instanceof Long) && value instanceof Number number
                ? number.longValue()
                : Long.parseLong(whole(value, "long"));
    }

    static float toFloat(@Nullable Object value) throws MessageFormatException {
        return value instanceof Float number
                ? number
                : Float.parseFloat(requireNonNull(text(value, "float"), nullAs("float")));
    }

    static double toDouble(@Nullable Object value) throws MessageFormatException {
        return value instanceof Float || value instanceof Double
                ? ((Number) value).doubleValue()
                : Double.parseDouble(requireNonNull(text(value, "double"), nullAs("double")));
    }

    static char toChar(@Nullable Object value) throws MessageFormatException {
        Object present = requireNonNull(value, nullAs("char"));
        if (present instanceof Character character) {
            return character;
        }
        throw mismatch(present, "char");
    }

    static @Nullable String toText(@Nullable Object value) throws MessageFormatException {
        if (value instanceof byte[]) {
            throw mismatch(value, "String");
        }
        return Objects.toString(value, null);
    }

    static byte @Nullable [] toBytes(@Nullable Object value) throws MessageFormatException {
        if (value != null && !(value instanceof byte[])) {
            throw mismatch(value, "byte[]");
        }
        return (byte[]) copy(value);
    }

    static boolean isProperty(@Nullable Object value) {
        return value == null
                || fitsInt(value)
                || value instanceof Long
                || value instanceof Float
                || value instanceof Double
                || value instanceof Boolean
                || value instanceof String;
    }

    /** Checks a value for a MapMessage or a StreamMessage, and copies it if it is an array. */
    static @Nullable Object item(@Nullable Object value) throws MessageFormatException {
        if (value != null && !isProperty(value) && !(value instanceof Character) && !(value instanceof byte[])) {
            throw new MessageFormatException("This message cannot hold a "
                    + value.getClass().getName() + ". Give a boxed primitive, a String or a byte[].");
        }
        return copy(value);
    }

    static @Nullable Object copy(@Nullable Object value) {
        return value instanceof byte[] bytes ? bytes.clone() : value;
    }

    static byte[] slice(byte[] bytes, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        return Arrays.copyOfRange(bytes, offset, offset + length);
    }

    static String name(@Nullable String name) {
        if (name == null || name.isEmpty()) {
            throw new IllegalArgumentException("The name is null or empty. Give one.");
        }
        return name;
    }

    private static boolean fitsInt(@Nullable Object value) {
        return value instanceof Byte || value instanceof Short || value instanceof Integer;
    }

    private static String whole(@Nullable Object value, String expected) throws MessageFormatException {
        String text = text(value, expected);
        if (text == null) {
            throw new NumberFormatException(nullAs(expected));
        }
        return text;
    }

    private static @Nullable String text(@Nullable Object value, String expected) throws MessageFormatException {
        if (value != null && !(value instanceof String)) {
            throw mismatch(value, expected);
        }
        return (String) value;
    }

    private static String nullAs(String expected) {
        return "A value that is missing or null cannot be read as " + expected + ".";
    }

    private static MessageFormatException mismatch(Object value, String expected) {
        return new MessageFormatException(
                "A value of type " + value.getClass().getSimpleName() + " cannot be read as " + expected + ".");
    }
}
