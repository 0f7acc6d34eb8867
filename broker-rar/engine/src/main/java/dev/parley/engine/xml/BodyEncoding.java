package dev.parley.engine.xml;

import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * What a message records about the characters in its body.
 *
 * @param charset null if the sender gave bytes and no charset
 * @param text whether it was sent as text. Bytes can have a known charset too, and stay bytes for JMS and T-SQL
 */
public record BodyEncoding(@Nullable Charset charset, boolean text) {

    public static final BodyEncoding BYTES = new BodyEncoding(null, false);
    public static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

    public static BodyEncoding textIn(Charset charset) {
        return new BodyEncoding(charset, true);
    }

    public static BodyEncoding bytesIn(Charset charset) {
        return new BodyEncoding(charset, false);
    }
}
