package dev.parley.engine.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.BrokerException;

/** A message body as text. */
public final class BodyText {

    private BodyText() {}

    /**
     * Decodes a body.
     *
     * @param utf8Text whether it was sent as a string, which then comes back unchanged, a leading mark included
     * @throws BrokerException if the body is neither UTF-8 nor UTF-16
     */
    public static String decode(byte[] body, boolean utf8Text) {
        if (utf8Text) {
            return new String(body, UTF_8);
        }
        return TextEncoding.detect(body)
                .decode(body)
                .orElseThrow(() -> new BrokerException(
                        BrokerException.INVALID_ARGUMENT,
                        "The message body (" + body.length
                                + " bytes) is neither UTF-8 nor UTF-16 text. Read it with body() instead."));
    }
}
