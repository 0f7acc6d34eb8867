package dev.parley.cli;

import dev.parley.admin.command.Commands;
import dev.parley.admin.terminal.Terminal;
import java.io.FileDescriptor;
import java.io.FileOutputStream;

/** The entry point of parley-cli.jar. */
public final class Main {

    private Main() {}

    @SuppressWarnings("SystemConsoleNull") // Java 17 has no other way to tell; at worst a pipe gets prompts.
    public static void main(String[] arguments) {
        // Standard output is opened directly, because System.out hides a failure to write.
        Terminal terminal =
                new Terminal(System.in, new FileOutputStream(FileDescriptor.out), System.err, System.console() != null);
        System.exit(Commands.execute(terminal, arguments));
    }
}
