package dev.parley.engine;

import dev.parley.BrokerException;
import dev.parley.engine.store.Content;
import dev.parley.engine.store.TaggedValues;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** What travels beside a body: whether it was sent as text, and the typed headers. The encoding is a stored format. */
public record Envelope(boolean text, Map<String, Object> headers) {

    private static final Envelope PLAIN = new Envelope(false, Map.of());
    private static final int TEXT_FLAG = 1;

    byte[] encode() {
        if (equals(PLAIN)) {
            return new byte[0];
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(text ? TEXT_FLAG : 0);
            for (Map.Entry<String, Object> header : headers.entrySet()) {
                TaggedValues.write(out, header.getKey());
                TaggedValues.write(out, header.getValue());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static Envelope of(Content content) {
        if (content.envelope().length == 0) {
            return PLAIN;
        }
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(content.envelope()))) {
            boolean text = (in.readByte() & TEXT_FLAG) != 0;
            Map<String, Object> headers = new LinkedHashMap<>();
            while (in.available() > 0) {
                Object name = TaggedValues.read(in);
                Object value = TaggedValues.read(in);
                if (!(name instanceof String header) || value == null) {
                    throw new IOException("a header lacks its name or value");
                }
                headers.put(header, value);
            }
            return new Envelope(text, Collections.unmodifiableMap(headers));
        } catch (IOException e) {
            throw new BrokerException(
                    BrokerException.STORE_FAILED, "The stored headers of a message are damaged: " + e, e);
        }
    }
}
