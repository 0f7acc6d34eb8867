package dev.parley.ops.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.engine.xml.TextEncoding;
import dev.parley.tsql.syntax.Position;
import dev.parley.tsql.syntax.ScriptSize;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The lines of standard input as they come, in any encoding that a file may have. */
final class InputLines {

    private final InputStream in;
    private @Nullable BufferedReader reader;
    private boolean wide;
    private boolean afterReturn;
    private int number;

    InputLines(InputStream in) {
        this.in = new BufferedInputStream(in);
    }

    Stream<String> stream() {
        return Stream.generate(this::next).takeWhile(Optional::isPresent).map(Optional::orElseThrow);
    }

    Optional<String> next() {
        try {
            if (reader == null) {
                reader = open();
            }
            // A line is read as bytes, since only the whole of it tells UTF-8 from Windows-1252.
            return line(reader).map(line -> wide ? line : decoded(line.getBytes(StandardCharsets.ISO_8859_1)));
        } catch (IOException e) {
            throw ScriptFiles.unreadable(ScriptFiles.STANDARD_INPUT_NAME, e);
        }
    }

    /** As {@link BufferedReader#readLine}, which would hold a line of any length. */
    private Optional<String> line(BufferedReader from) throws IOException {
        Position at = new Position(ScriptFiles.STANDARD_INPUT_NAME, ++number, 1);
        StringBuilder line = new StringBuilder();
        int next = from.read();
        if (afterReturn && next == '\n') {
            next = from.read();
        }
        for (; next >= 0 && next != '\n' && next != '\r'; next = from.read()) {
            ScriptSize.requireLength(line.length() + 1L, "The line", at);
            line.append((char) next);
        }
        afterReturn = next == '\r';
        return next < 0 && line.isEmpty() ? Optional.empty() : Optional.of(line.toString());
    }

    private BufferedReader open() throws IOException {
        in.mark(2);
        Charset charset = TextEncoding.detect(in.readNBytes(2)).charset();
        in.reset();
        wide = !charset.equals(UTF_8);
        return new BufferedReader(
                wide
                        ? new InputStreamReader(in, charset.newDecoder())
                        : new InputStreamReader(in, StandardCharsets.ISO_8859_1));
    }

    private static String decoded(byte[] line) {
        return new TextEncoding(UTF_8, 0).decodeFile(line).orElseThrow();
    }
}
