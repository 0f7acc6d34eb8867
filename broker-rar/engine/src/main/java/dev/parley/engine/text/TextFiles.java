package dev.parley.engine.text;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Decodes the files that people write: scripts, secrets and keys. */
public final class TextFiles {

    /** Replaces bytes that do not decode. It is half a surrogate pair, so unlike U+FFFD no valid file contains it. */
    private static final char UNDECODED = '\uDC00';

    /** The mark of UTF-32LE starts with that of UTF-16LE, so it comes first. */
    private static final List<Charset> MARKED =
            List.of(UTF_8, Charset.forName("UTF-32LE"), Charset.forName("UTF-32BE"), UTF_16LE, UTF_16BE);

    private TextFiles() {}

    /**
     * The text after the byte order mark, if there is one. Check what is read with {@link #indexOfUndecoded}.
     *
     * @param unmarked the encoding of a file that has no mark
     */
    public static Reader reader(InputStream content, Charset unmarked) throws IOException {
        InputStream bytes = new BufferedInputStream(content);
        return new InputStreamReader(
                bytes,
                takeMark(bytes)
                        .orElse(unmarked)
                        .newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(UNDECODED)));
    }

    /** All that {@link #reader} would give. */
    public static String decode(byte[] content, Charset unmarked) throws IOException {
        StringWriter text = new StringWriter();
        reader(new ByteArrayInputStream(content), unmarked).transferTo(text);
        return text.toString();
    }

    /** Whether the character at an index stands for bytes that did not decode. */
    public static boolean isUndecoded(String text, int index) {
        return text.charAt(index) == UNDECODED && text.codePointBefore(index + 1) == UNDECODED;
    }

    /** The index of the first character that stands for bytes that did not decode, or -1. */
    public static int indexOfUndecoded(String text) {
        return IntStream.range(0, text.length())
                .filter(index -> isUndecoded(text, index))
                .findFirst()
                .orElse(-1);
    }

    private static Optional<Charset> takeMark(InputStream bytes) throws IOException {
        for (Charset charset : MARKED) {
            if (take(bytes, "\uFEFF".getBytes(charset))) {
                return Optional.of(charset);
            }
        }
        return Optional.empty();
    }

    /** Reads no further than the first byte that differs, since the next may not have been typed yet. */
    private static boolean take(InputStream bytes, byte[] mark) throws IOException {
        bytes.mark(mark.length);
        for (byte expected : mark) {
            if (bytes.read() != Byte.toUnsignedInt(expected)) {
                bytes.reset();
                return false;
            }
        }
        return true;
    }
}
