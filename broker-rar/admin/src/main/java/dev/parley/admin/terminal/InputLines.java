package dev.parley.admin.terminal;

import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.ScriptSize;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The lines of standard input as they come, decoded as a file is. */
public final class InputLines {

    private final ClientEnvironment environment;
    private final Charset unmarked;
    private @Nullable BufferedReader reader;
    private boolean afterReturn;
    private int number;

    public InputLines(ClientEnvironment environment, Charset unmarked) {
        this.environment = environment;
        this.unmarked = unmarked;
    }

    public Stream<String> stream() {
        return Stream.generate(this::next).takeWhile(Optional::isPresent).map(Optional::orElseThrow);
    }

    public Optional<String> next() {
        try {
            if (reader == null) {
                reader = new BufferedReader(environment.input(unmarked));
            }
            return line(reader);
        } catch (IOException e) {
            throw ScriptFiles.unreadable(ScriptFiles.STANDARD_INPUT_NAME, e);
        }
    }

    /** Reads a line of limited length, which {@link BufferedReader#readLine} cannot do. */
    private Optional<String> line(BufferedReader from) throws IOException {
        ScriptPosition at = new ScriptPosition(ScriptFiles.STANDARD_INPUT_NAME, ++number, 1);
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
}
