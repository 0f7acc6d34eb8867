package dev.parley.it.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.wildfly.core.launcher.CliCommandBuilder;

/** WildFly's command line, for commands that the manual shows. */
final class Cli {
    private Cli() {}

    static String run(String commands, int port, Path directory) {
        try {

            CliCommandBuilder command = CliCommandBuilder.asModularLauncher(Build.wildFly())
                    .setJavaHome(System.getProperty("java.home"))
                    .addJavaOptions(WildFly.JVM_OPTIONS)
                    .setConnection(WildFly.HOST, port)
                    // A reload must end within this, and the default of five seconds is too short for a busy machine.
                    .setTimeout((int) WildFly.PATIENCE.toMillis())
                    .setScriptFile(Files.writeString(directory.resolve("commands.cli"), commands));
            return run(command.build(), Map.of(), directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String run(List<String> command, Map<String, String> environment, Path directory) {
        try {
            Path output = Files.createTempFile(directory, "cli", ".log");
            if (new ServerProcess(command, environment, output).awaitExit() != 0) {
                throw new Management.Refused(Files.readString(output));
            }
            return Files.readString(output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
