package dev.parley.tsql.value;

import dev.parley.tsql.value.SqlType.Kind;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.UUID;

/** The bytes that SQL Server makes of a value. */
final class Encodings {

    private static final int[] GUID_ORDER = {3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15};

    private Encodings() {}

    static byte[] bytes(Value value) {
        Kind kind = value.kind();
        if (value.data() instanceof byte[] bytes) {
            return bytes;
        }
        if (value.data() instanceof String text) {
            return kind.isUnicode()
                    ? wide(kind == Kind.XML ? "\uFEFF" + text : text)
                    : value.type().codePage().encode(text);
        }
        if (value.data() instanceof UUID id) {
            return reordered(ByteBuffer.allocate(16)
                    .putLong(id.getMostSignificantBits())
                    .putLong(id.getLeastSignificantBits())
                    .array());
        }
        if (kind.isWhole() || kind == Kind.DATETIME) {
            long number = kind.isWhole() ? value.whole() : Dates.packed(value.dateTime());
            return Arrays.copyOfRange(ByteBuffer.allocate(8).putLong(number).array(), 8 - kind.width(), 8);
        }
        throw SqlConversions.refused(value, Kind.VARBINARY.type());
    }

    /** A number is cut or padded on the left, and anything else on the right. */
    static byte[] fit(byte[] bytes, SqlType to, boolean number) {
        int length =
                to.kind() == Kind.BINARY && to.size() != SqlType.MAX ? to.size() : Math.min(to.size(), bytes.length);
        if (length == bytes.length) {
            return bytes;
        }
        byte[] fitted = new byte[length];
        int kept = Math.min(length, bytes.length);
        System.arraycopy(bytes, number ? bytes.length - kept : 0, fitted, number ? length - kept : 0, kept);
        return fitted;
    }

    static String text(byte[] bytes, SqlType type) {
        if (!type.kind().isUnicode()) {
            return type.codePage().decode(bytes);
        }
        byte[] even = Arrays.copyOf(bytes, bytes.length + bytes.length % 2);
        return ByteBuffer.wrap(even)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asCharBuffer()
                .toString();
    }

    static UUID guid(byte[] bytes) {
        ByteBuffer halves = ByteBuffer.wrap(reordered(Arrays.copyOf(bytes, 16)));
        return new UUID(halves.getLong(), halves.getLong());
    }

    static long whole(byte[] bytes, Kind kind) {
        byte[] last = fit(bytes, new SqlType(Kind.BINARY, kind.width(), 0, false), true);
        return last.length == 1 ? last[0] & 0xFF : new BigInteger(last).longValue();
    }

    /** Unlike a charset, this keeps half a surrogate pair, so that any bytes survive being read as nvarchar. */
    private static byte[] wide(String text) {
        ByteBuffer bytes = ByteBuffer.allocate(2 * text.length()).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asCharBuffer().put(text);
        return bytes.array();
    }

    private static byte[] reordered(byte[] guid) {
        byte[] other = new byte[guid.length];
        for (int at = 0; at < other.length; at++) {
            other[at] = guid[GUID_ORDER[at]];
        }
        return other;
    }
}
