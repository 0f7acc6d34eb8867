package dev.parley.engine.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Writes a primitive, string, byte array or null behind a tag that gives its type. The tags are a stored format. */
public final class TaggedValues {

    private TaggedValues() {}

    public static void write(DataOutputStream out, @Nullable Object value) throws IOException {
        if (value == null) {
            out.writeByte('0');
        } else if (value instanceof byte[] bytes) {
            writeBytes(tag(out, '['), bytes);
        } else if (value instanceof String string) {
            writeBytes(tag(out, 'T'), string.getBytes(UTF_8));
        } else if (value instanceof Long number) {
            tag(out, 'J').writeLong(number);
        } else if (value instanceof Integer number) {
            tag(out, 'I').writeInt(number);
        } else if (value instanceof Short number) {
            tag(out, 'S').writeShort(number);
        } else if (value instanceof Byte number) {
            tag(out, 'B').writeByte(number);
        } else if (value instanceof Double number) {
            tag(out, 'D').writeDouble(number);
        } else if (value instanceof Float number) {
            tag(out, 'F').writeFloat(number);
        } else {
            tag(out, 'Z').writeBoolean((Boolean) value);
        }
    }

    /** Reads from a stream over bytes in memory, whose {@code available()} is exact. */
    public static @Nullable Object read(DataInputStream in) throws IOException {
        int tag = in.readByte();
        return switch (tag) {
            case '0' -> null;
            case '[' -> readBytes(in);
            case 'T' -> new String(readBytes(in), UTF_8);
            case 'J' -> in.readLong();
            case 'I' -> in.readInt();
            case 'S' -> in.readShort();
            case 'B' -> in.readByte();
            case 'D' -> in.readDouble();
            case 'F' -> in.readFloat();
            case 'Z' -> in.readBoolean();
            default -> throw new IOException("unknown type tag " + tag);
        };
    }

    private static DataOutputStream tag(DataOutputStream out, char tag) throws IOException {
        out.writeByte(tag);
        return out;
    }

    private static void writeBytes(DataOutputStream out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static byte[] readBytes(DataInputStream in) throws IOException {
        int length = in.readInt();
        if (length < 0 || length > in.available()) {
            throw new IOException("a length of " + length + " runs past the end");
        }
        return in.readNBytes(length);
    }
}
