package dev.parley.it.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.wildfly.core.launcher.CliCommandBuilder;

/** WildFly's command line, for commands that the manual shows. */
final class Cli {
    private Cli() {}

    static String run(String commands, int port, Path directory) {
        try {
            Path output = Files.createTempFile(directory, "cli", ".log");
            CliCommandBuilder command = CliCommandBuilder.asModularLauncher(Build.wildFly())
                    .setJavaHome(System.getProperty("java.home"))
                    .addJavaOptions(WildFly.JVM_OPTIONS)
                    .setConnection(WildFly.HOST, port)
                    .setScriptFile(Files.writeString(directory.resolve("commands.cli"), commands));
            if (new ServerProcess(command.build(), Map.of(), output).awaitExit() != 0) {
                throw new Management.Refused(Files.readString(output));
            }
            return Files.readString(output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
