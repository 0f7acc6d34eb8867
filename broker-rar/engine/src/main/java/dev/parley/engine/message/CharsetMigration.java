package dev.parley.engine.message;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.BrokerException;
import dev.parley.engine.model.Content;
import dev.parley.engine.xml.BodyEncoding;
import dev.parley.engine.xml.BodyText;
import dev.parley.engine.xml.XmlEncoding;
import java.nio.charset.Charset;
import java.util.Optional;

/**
 * Records a charset for a body from the first release, which recorded only UTF-8 and guessed any other on each read.
 * This class makes the same guess once: when a store or a backup is upgraded, and when a broker of that release sends a
 * message.
 */
public final class CharsetMigration {

    private static final int SAMPLE = 512;

    private CharsetMigration() {}

    /**
     * A message's content, with an envelope by which its body reads as it did in the first release.
     *
     * @return the same object if nothing needs recording, as for any content that a later release wrote
     */
    public static Content stamp(Content content) {
        if (Envelope.statesEncoding(content)) {
            return content;
        }
        byte[] body = content.body();
        Charset guess = guess(body);
        XmlEncoding today = XmlEncoding.of(body, false);
        boolean readsAlike = guess.equals(UTF_16) ? today.markLength() > 0 : guess.equals(today.charset());
        if (readsAlike || !isLegal(body, guess)) {
            return content;
        }
        return new Content(body, Envelope.withEncoding(content.envelope(), BodyEncoding.bytesIn(guess)));
    }

    private static Charset guess(byte[] body) {
        if (startsWith(body, 0xFF, 0xFE) || startsWith(body, 0xFE, 0xFF)) {
            return UTF_16;
        }
        return body.length % 2 != 0 || startsWith(body, 0xEF, 0xBB, 0xBF)
                ? UTF_8
                : unmarkedUtf16(body).orElse(UTF_8);
    }

    /** In UTF-16 the high byte of most alphabets is a control code, which UTF-8 text hardly ever holds. */
    private static Optional<Charset> unmarkedUtf16(byte[] body) {
        int length = Math.min(body.length, SAMPLE);
        int littleEndianLead = 0;
        for (int i = 0; i < length; i += 2) {
            littleEndianLead += controlWeight(body[i + 1]) - controlWeight(body[i]);
        }
        if (littleEndianLead == 0) {
            return Optional.empty();
        }
        byte firstHighByte = body[littleEndianLead > 0 ? 1 : 0];
        boolean mostlyControls = Math.abs(littleEndianLead) * 2 >= length && firstHighByte < '\t';
        return firstHighByte == 0 || mostlyControls || !isLegal(body, UTF_8)
                ? Optional.of(littleEndianLead > 0 ? UTF_16LE : UTF_16BE)
                : Optional.empty();
    }

    private static int controlWeight(byte value) {
        if (value == 0) {
            return 2;
        }
        return value > 0 && value < '\t' ? 1 : 0;
    }

    private static boolean startsWith(byte[] body, int... mark) {
        for (int i = 0; i < mark.length; i++) {
            if (i == body.length || body[i] != (byte) mark[i]) {
                return false;
            }
        }
        return true;
    }

    private static boolean isLegal(byte[] body, Charset charset) {
        try {
            BodyText.decode(body, charset);
            return true;
        } catch (BrokerException illegal) {
            return false;
        }
    }
}
