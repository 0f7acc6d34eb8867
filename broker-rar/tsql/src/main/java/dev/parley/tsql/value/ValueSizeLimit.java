package dev.parley.tsql.value;

import dev.parley.BrokerException;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.value.SqlType.Kind;

/**
 * Limits the size of the values that a script builds. A larger value, such as a body, can still be read and passed on.
 */
public final class ValueSizeLimit {

    /** In bytes, as DATALENGTH counts them. */
    private static final int LARGEST = 64 << 20;

    private ValueSizeLimit() {}

    /**
     * Throws if a value would be too large, so call it before building one. The length is in characters, or bytes if
     * binary.
     */
    public static void require(Kind kind, long length) {
        if (size(kind, length) > LARGEST) {
            throw new BrokerException(
                    SqlErrorNumber.VALUE_TOO_LARGE,
                    "The result would be larger than the limit of " + (LARGEST >> 20)
                            + " MiB for a value that a script makes. Work in parts.");
        }
    }

    /**
     * Refuses a conversion that enlarges a value which is over the limit already. One conversion can double a value.
     */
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
