package dev.parley.engine.xml;

import dev.parley.BrokerException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;

/** A message body as text. Bytes that are not legal in their charset give a {@link BrokerException}. */
public final class BodyText {

    private BodyText() {}

    /** Decodes a whole body. A leading byte order mark is part of the text, unless the charset is UTF-16. */
    public static String decode(byte[] body, Charset charset) {
        return decode(body, 0, charset);
    }

    /**
     * Decodes a body that has no recorded charset: XML by its own mark or declaration, and anything else as UTF-8.
     *
     * @param knownXml whether it can be nothing but XML
     */
    public static String decode(byte[] body, boolean knownXml) {
        XmlEncoding encoding = XmlEncoding.of(body, knownXml);
        return decode(body, encoding.markLength(), encoding.charset());
    }

    private static String decode(byte[] body, int start, Charset charset) {
        ByteBuffer bytes = ByteBuffer.wrap(body, start, body.length - start);
        try {
            return charset.newDecoder().decode(bytes).toString();
        } catch (CharacterCodingException e) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT,
                    "The message body (%d bytes) is not legal %s at offset %d. Name its charset with text(Charset), or read it with body()."
                            .formatted(body.length, charset.name(), bytes.position()),
                    e);
        }
    }
}
