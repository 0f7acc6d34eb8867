package dev.parley.admin.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.BrokerException;
import dev.parley.tsql.syntax.ScriptError;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The standard streams and the environment of the user who gave a command. Output is UTF-8, whatever the locale.
 *
 * @param interactive whether a person is typing
 */
public record Terminal(Writer out, PrintWriter err, boolean interactive, ClientEnvironment environment) {

    private static final int BLOCK = 8192;
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

    /** Something to write to standard output. */
    public interface Text {
        void writeTo(Writer out) throws IOException;
    }

    public Terminal(InputStream in, OutputStream out, OutputStream err, boolean interactive) {
        this(
                new BufferedWriter(new OutputStreamWriter(out, UTF_8)),
                new PrintWriter(new OutputStreamWriter(err, UTF_8), true),
                interactive,
                new ClientEnvironment.Own(in));
    }

    /** Replaces the control characters, which a terminal could execute. For text that quotes a body or an exception. */
    public static String printable(String text) {
        return CONTROL.matcher(text).replaceAll("\uFFFD");
    }

    /** Writes and flushes. */
    public void write(Text text) {
        try {
            text.writeTo(out);
            out.flush();
        } catch (IOException e) {
            throw new BrokerException(
                    BrokerException.CLOSED, "Standard output cannot be written: " + e.getMessage(), e);
        }
    }

    public void println(String line) {
        write(writer -> writer.append(line).append('\n'));
    }

    /** Prints lines that may quote what applications have sent, and returns their number. */
    public int printAll(Stream<String> lines) {
        // Each flush waits for a remote client, so the lines go in blocks.
        StringBuilder block = new StringBuilder();
        int count = lines.mapToInt(line -> {
                    if (block.append(printable(line)).append('\n').length() >= BLOCK) {
                        write(writer -> writer.append(block));
                        block.setLength(0);
                    }
                    return 1;
                })
                .sum();
        write(writer -> writer.append(block));
        return count;
    }

    public void report(BrokerException error) {
        String level = error instanceof ScriptError located
                ? "Level " + located.severity() + ", State " + located.state() + ", "
                : "";
        err.println("Msg " + error.errorNumber() + ", " + level + error.getMessage());
    }
}
