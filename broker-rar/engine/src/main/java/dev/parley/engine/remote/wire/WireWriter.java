package dev.parley.engine.remote.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes the protocol's values, big-endian. */
public final class WireWriter {
    private ByteBuffer buffer;

    public WireWriter(int expectedSize) {
        buffer = ByteBuffer.allocate(expectedSize);
    }

    WireWriter octet(int value) {
        room(1).put((byte) value);
        return this;
    }

    WireWriter flag(boolean value) {
        return octet(value ? 1 : 0);
    }

    WireWriter int32(int value) {
        room(Integer.BYTES).putInt(value);
        return this;
    }

    WireWriter int64(long value) {
        room(Long.BYTES).putLong(value);
        return this;
    }

    WireWriter id(UUID value) {
        return int64(value.getMostSignificantBits()).int64(value.getLeastSignificantBits());
    }

    WireWriter bytes(byte[] value) {
        return int32(value.length).raw(value);
    }

    WireWriter text(String value) {
        return bytes(value.getBytes(UTF_8));
    }

    WireWriter optionalText(@Nullable String value) {
        return value == null ? flag(false) : flag(true).text(value);
    }

    /** Writes the bytes with no length in front. */
    WireWriter raw(byte[] value) {
        room(value.length).put(value);
        return this;
    }

    public int size() {
        return buffer.position();
    }

    public byte[] toBytes() {
        byte[] written = new byte[size()];
        buffer.get(0, written);
        return written;
    }

    private ByteBuffer room(int more) {
        if (buffer.remaining() < more) {
            buffer = ByteBuffer.allocate(Math.max(2 * buffer.capacity(), size() + more))
                    .put(buffer.flip());
        }
        return buffer;
    }
}
