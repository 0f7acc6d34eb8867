package dev.parley.engine.remote.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.engine.model.ConversationEndpoint;
import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what {@link WireWriter} writes, from untrusted bytes. It never allocates more than the input's size. */
public final class WireReader {
    /** The bytes break the protocol. */
    public static final class MalformedException extends RuntimeException {
        MalformedException(String what) {
            super(what);
        }
    }

    private final ByteBuffer buffer;

    WireReader(byte[] bytes) {
        buffer = ByteBuffer.wrap(bytes);
    }

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new MalformedException(otherwise);
        }
    }

    boolean hasMore() {
        return buffer.hasRemaining();
    }

    int octet() {
        return Byte.toUnsignedInt(next(1).get());
    }

    boolean flag() {
        return octet() != 0;
    }

    int int32() {
        return next(Integer.BYTES).getInt();
    }

    long int64() {
        return next(Long.BYTES).getLong();
    }

    int size() {
        int value = int32();
        require(value >= 0, "a size is negative");
        return value;
    }

    /** A sequence number or a time. */
    long count() {
        long value = int64();
        require(value >= 0, "a count is negative");
        return value;
    }

    UUID id() {
        return new UUID(int64(), int64());
    }

    byte[] bytes() {
        int length = size();
        next(length);
        byte[] value = new byte[length];
        buffer.get(value);
        return value;
    }

    String text(int longest) {
        String value = new String(bytes(), UTF_8);
        require(value.length() <= longest, "a text is too long");
        return value;
    }

    /** Reads a name, which must be no longer than a far service's and contain no NUL. */
    String name() {
        String value = text(ConversationEndpoint.MAX_FAR_SERVICE);
        require(value.indexOf(0) < 0, "a name has a NUL character");
        return value;
    }

    @Nullable
    String optionalName() {
        return flag() ? name() : null;
    }

    <E extends Enum<E> & Coded> E code(Class<E> type) {
        int code = octet();
        return Stream.of(type.getEnumConstants())
                .filter(constant -> constant.code() == code)
                .findFirst()
                .orElseThrow(() -> new MalformedException("there is no " + type.getSimpleName() + " " + code));
    }

    /** An enum that goes over the wire as the first letter of its name. */
    interface Coded {
        String name();

        default int code() {
            return name().charAt(0);
        }
    }

    private ByteBuffer next(int length) {
        require(buffer.remaining() >= length, "it ends too early");
        return buffer;
    }
}
