package dev.parley.engine.xml;

import dev.parley.BrokerException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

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
            requireLegal(bytes, charset);
            return new String(body, start, body.length - start, charset);
        } catch (CharacterCodingException e) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT,
                    "The message body (%d bytes) is not legal %s at offset %d. Name its charset with text(Charset), or read it with body()."
                            .formatted(body.length, charset.name(), bytes.position()),
                    e);
        }
    }

    /** Decodes through a small buffer. One for the whole text would take twice the body's size. */
    private static void requireLegal(ByteBuffer bytes, Charset charset) throws CharacterCodingException {
        CharsetDecoder decoder = charset.newDecoder();
        CharBuffer chars = CharBuffer.allocate((int) Math.min(bytes.remaining() + 16L, 4096));
        CoderResult result;
        do {
            result = decoder.decode(bytes, chars.clear(), true);
        } while (result.isOverflow());
        if (result.isError()) {
            result.throwException();
        }
    }
}
