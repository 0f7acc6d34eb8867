package dev.parley.engine.message;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.BrokerException;
import dev.parley.OutgoingMessage;
import dev.parley.Validation;
import dev.parley.admin.MessageContent;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.TaggedValues;
import dev.parley.engine.xml.BodyEncoding;
import dev.parley.engine.xml.BodyText;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * What travels beside a body: how it holds text, and the typed headers.
 *
 * <p>The encoding is a stored and wire format: a byte of flags, then the headers. The first release reads only bit 0,
 * which means text in UTF-8. For any other body, bit 1 means text, and bits 2 to 4 give the charset: 1 for none, and 2
 * upwards for {@link #CHARSETS}. The first release wrote 0 there, or no envelope at all.
 */
public record Envelope(BodyEncoding encoding, Map<String, Object> headers) {

    private static final BodyEncoding UTF_8_TEXT = BodyEncoding.textIn(UTF_8);
    private static final List<Charset> CHARSETS = List.of(UTF_8, UTF_16, UTF_16LE, UTF_16BE, BodyEncoding.WINDOWS_1252);
    private static final int UTF_8_TEXT_FLAG = 1;
    private static final int TEXT_FLAG = 2;
    private static final int CHARSET_SHIFT = 2;
    private static final int CHARSET_BITS = 7 << CHARSET_SHIFT;
    private static final int NO_CHARSET = 1;
    private static final int FIRST_CHARSET = 2;

    public Envelope {
        if (encoding.charset() != null && !CHARSETS.contains(encoding.charset())) {
            throw new IllegalArgumentException("An envelope has no code for " + encoding.charset() + ".");
        }
    }

    /** What is stored for a message from Java or JMS. */
    public static Content contentOf(OutgoingMessage message) {
        return of(message).around(message.body());
    }

    public static Envelope of(OutgoingMessage message) {
        if (message.object().isPresent()) {
            throw new IllegalStateException("Bug: the body of a '" + message.type() + "' message has not been written");
        }
        return new Envelope(message.isText() ? UTF_8_TEXT : BodyEncoding.BYTES, message.headers());
    }

    /** A stored message's body as text: in its recorded charset, or by the rules of {@link BodyText} if it has none. */
    public static String textOf(Message message) {
        byte[] body = message.content().body();
        Charset recorded = encodingOf(message.content()).charset();
        Validation validation = message.label().validation();
        return recorded == null
                ? BodyText.decode(body, validation == Validation.WELL_FORMED_XML || validation == Validation.VALID_XML)
                : BodyText.decode(body, recorded);
    }

    /** Reads the encoding without parsing the headers. A charset that only a later release knows counts as none. */
    public static BodyEncoding encodingOf(Content content) {
        int flags = flagsOf(content);
        if ((flags & UTF_8_TEXT_FLAG) != 0) {
            return UTF_8_TEXT;
        }
        int index = ((flags & CHARSET_BITS) >> CHARSET_SHIFT) - FIRST_CHARSET;
        return index >= 0 && index < CHARSETS.size()
                ? new BodyEncoding(CHARSETS.get(index), (flags & TEXT_FLAG) != 0)
                : BodyEncoding.BYTES;
    }

    /** The encoding of a message that came from one of the engine's views. */
    public static BodyEncoding encodingOf(MessageContent viewed) {
        return encodingOf(((StoredContent) viewed).message().content());
    }

    /** Whether the envelope records an encoding. It does not for a body that the first release sent as bytes. */
    static boolean statesEncoding(Content content) {
        return (flagsOf(content) & (UTF_8_TEXT_FLAG | CHARSET_BITS)) != 0;
    }

    /** Records an encoding in an encoded envelope that states none. */
    static byte[] withEncoding(byte[] envelope, BodyEncoding encoding) {
        byte[] stamped = Arrays.copyOf(envelope, Math.max(1, envelope.length));
        stamped[0] = (byte) ((stamped[0] & ~TEXT_FLAG) | flagsOf(encoding));
        return stamped;
    }

    /** With these headers added or replaced. */
    public Envelope withHeaders(Map<String, Object> more) {
        Map<String, Object> all = new LinkedHashMap<>(headers);
        all.putAll(more);
        return new Envelope(encoding, Collections.unmodifiableMap(all));
    }

    /** A content with changed headers, and the same body whether or not that is loaded. */
    public static Content edit(Content content, Consumer<Map<String, Object>> change) {
        Envelope envelope = of(content);
        Map<String, Object> headers = new LinkedHashMap<>(envelope.headers());
        change.accept(headers);
        return content.withEnvelope(new Envelope(envelope.encoding(), headers).encode());
    }

    public Content around(byte[] body) {
        return new Content(body, encode());
    }

    public byte[] encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(flagsOf(encoding));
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
            return new Envelope(BodyEncoding.BYTES, Map.of());
        }
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(content.envelope()))) {
            in.skipNBytes(1);
            Map<String, Object> headers = new LinkedHashMap<>();
            while (in.available() > 0) {
                Object name = TaggedValues.read(in);
                Object value = TaggedValues.read(in);
                if (!(name instanceof String header) || value == null) {
                    throw new IOException("a header lacks its name or value");
                }
                headers.put(header, value);
            }
            return new Envelope(encodingOf(content), Collections.unmodifiableMap(headers));
        } catch (IOException e) {
            throw new BrokerException(
                    BrokerException.STORE_FAILED, "The stored headers of a message are damaged: " + e, e);
        }
    }

    private static int flagsOf(Content content) {
        return content.envelope().length == 0 ? 0 : content.envelope()[0];
    }

    private static int flagsOf(BodyEncoding encoding) {
        if (encoding.equals(UTF_8_TEXT)) {
            return UTF_8_TEXT_FLAG;
        }
        int code = encoding.charset() == null ? NO_CHARSET : FIRST_CHARSET + CHARSETS.indexOf(encoding.charset());
        return (code << CHARSET_SHIFT) | (encoding.text() ? TEXT_FLAG : 0);
    }
}
