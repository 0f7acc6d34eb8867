package dev.parley.engine.xml;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Optional;

/**
 * How some bytes hold text.
 *
 * @param markLength the number of bytes that a byte order mark takes at the start
 */
public record TextEncoding(Charset charset, int markLength) {

    static final TextEncoding PLAIN_UTF_8 = new TextEncoding(UTF_8, 0);

    private static final int SAMPLE = 512;

    /** Tells UTF-16 from UTF-8, which is also the answer for bytes that are neither. */
    public static TextEncoding detect(byte[] bytes) {
        if (startsWith(bytes, 0xEF, 0xBB, 0xBF)) {
            return new TextEncoding(UTF_8, 3);
        }
        if (startsWith(bytes, 0xFF, 0xFE)) {
            return new TextEncoding(UTF_16LE, 2);
        }
        if (startsWith(bytes, 0xFE, 0xFF)) {
            return new TextEncoding(UTF_16BE, 2);
        }
        return bytes.length > 0 && bytes.length % 2 == 0 ? unmarked(bytes) : PLAIN_UTF_8;
    }

    /** The text after the mark; empty if the bytes are not legal in this encoding. */
    public Optional<String> decode(byte[] bytes) {
        try {
            ByteBuffer text = ByteBuffer.wrap(bytes, markLength, bytes.length - markLength);
            return Optional.of(charset.newDecoder().decode(text).toString());
        } catch (CharacterCodingException e) {
            return Optional.empty();
        }
    }

    /** As {@link #decode}, for a file: with no mark, what is not UTF-8 was saved as Windows-1252. */
    public Optional<String> decodeFile(byte[] bytes) {
        return decode(bytes)
                .or(() -> equals(PLAIN_UTF_8)
                        ? Optional.of(new String(bytes, Charset.forName("windows-1252")))
                        : Optional.empty());
    }

    /** In UTF-16 the high byte of most alphabets is a control code, which UTF-8 text hardly ever holds. */
    private static TextEncoding unmarked(byte[] bytes) {
        int length = Math.min(bytes.length, SAMPLE);
        int littleEndianLead = 0;
        for (int i = 0; i < length; i += 2) {
            littleEndianLead += controlWeight(bytes[i + 1]) - controlWeight(bytes[i]);
        }
        if (littleEndianLead == 0) {
            return PLAIN_UTF_8;
        }
        boolean startsWithAscii = bytes[littleEndianLead > 0 ? 1 : 0] == 0;
        boolean mostlyControls = Math.abs(littleEndianLead) * 2 >= length && bytes[littleEndianLead > 0 ? 1 : 0] < '\t';
        return startsWithAscii || mostlyControls || PLAIN_UTF_8.decode(bytes).isEmpty()
                ? new TextEncoding(littleEndianLead > 0 ? UTF_16LE : UTF_16BE, 0)
                : PLAIN_UTF_8;
    }

    private static int controlWeight(byte value) {
        if (value == 0) {
            return 2;
        }
        return value > 0 && value < '\t' ? 1 : 0;
    }

    private static boolean startsWith(byte[] bytes, int... mark) {
        for (int i = 0; i < mark.length; i++) {
            if (i == bytes.length || bytes[i] != (byte) mark[i]) {
                return false;
            }
        }
        return true;
    }
}
