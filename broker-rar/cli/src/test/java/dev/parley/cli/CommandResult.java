package dev.parley.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.admin.command.Commands;
import dev.parley.admin.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.stream.Stream;

/** What a command gave, when it was run in this JVM. */
record CommandResult(int status, String out, String err) {

    static CommandResult of(byte[] input, Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(new ByteArrayInputStream(input), out, err, false);
        int status = Commands.execute(
                terminal, Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
        return new CommandResult(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    static CommandResult of(String input, Object... arguments) {
        return of(input.getBytes(UTF_8), arguments);
    }

    /** Standard output, of a command that must have succeeded. */
    String result() {
        assertThat(status).as(err).isZero();
        return out;
    }
}
