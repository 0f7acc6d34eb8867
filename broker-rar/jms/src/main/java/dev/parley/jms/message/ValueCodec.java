package dev.parley.jms.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.engine.model.TaggedValues;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The body of a map or a stream: values one after another, each behind a tag. A stored format. */
final class ValueCodec {
    private static final int CHARACTER = 'C';
    /** For a string with half a surrogate pair, which UTF-8 cannot hold. */
    private static final int UTF_16 = 'U';

    private ValueCodec() {}

    static byte[] encode(List<@Nullable Object> items) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            for (Object item : items) {
                if (item instanceof Character character) {
                    out.writeByte(CHARACTER);
                    out.writeChar(character);
                } else if (item instanceof String text && !UTF_8.newEncoder().canEncode(text)) {
                    out.writeByte(UTF_16);
                    out.writeInt(text.length());
                    out.writeChars(text);
                } else {
                    TaggedValues.write(out, item);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static List<@Nullable Object> decode(byte[] body) throws IOException {
        List<@Nullable Object> items = new ArrayList<>();
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(body));
        while (in.available() > 0) {
            in.mark(1);
            int tag = in.readByte();
            if (tag == CHARACTER) {
                items.add(in.readChar());
            } else if (tag == UTF_16) {
                StringBuilder text = new StringBuilder();
                for (int left = in.readInt(); left > 0; left--) {
                    text.append(in.readChar());
                }
                items.add(text.toString());
            } else {
                in.reset();
                items.add(TaggedValues.read(in));
            }
        }
        return items;
    }
}
