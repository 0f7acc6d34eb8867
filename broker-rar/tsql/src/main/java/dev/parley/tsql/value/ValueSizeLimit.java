package dev.parley.tsql.value;

import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.BrokerException;
import dev.parley.tsql.value.SqlType.Kind;

/** How large a script can make a value. A larger one, such as a message's body, can be read and passed on. */
public final class ValueSizeLimit {

    /** In bytes, as DATALENGTH counts them. */
    private static final int LARGEST = 64 << 20;

    private ValueSizeLimit() {}

    /** Call it before the value is made. The length is in characters, or bytes for a binary kind. */
    public static void require(Kind kind, long length) {
        if (size(kind, length) > LARGEST) {
            throw new BrokerException(
                    SqlErrorNumber.VALUE_TOO_LARGE,
                    "The result would be larger than the limit of " + (LARGEST >> 20)
                            + " MiB for a value that a script makes. Work in parts.");
        }
    }

    /** A conversion can double a value, which it may do only while that is within the limit. */
    static Value converted(Value from, Value to) {
        if (sizeOf(to) > sizeOf(from)) {
            require(Kind.VARBINARY, sizeOf(from));
        }
        return to;
    }

    private static long sizeOf(Value value) {
        if (value.data() instanceof byte[] bytes) {
            return bytes.length;
        }
        return value.data() instanceof String text ? size(value.kind(), text.length()) : 0;
    }

    private static long size(Kind kind, long length) {
        return kind.isUnicode() ? 2 * length : length;
    }
}
