package dev.parley.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Starts parley-cli.jar as a user does. */
final class Jar {

    private Jar() {}

    /** The directory takes the temporary files that a killed process leaves behind. */
    static ProcessBuilder command(Path directory, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Dorg.sqlite.tmpdir=" + directory,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-jar",
                "target/parley-cli.jar"));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command);
        // The JVM would announce these options, and the output must be UTF-8 even in this locale.
        builder.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
        builder.environment().put("LC_ALL", "C");
        return builder;
    }

    static CommandResult finish(Process process, String input) throws IOException, InterruptedException {
        process.outputWriter(UTF_8).append(input).close();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
        return new CommandResult(process.waitFor(), out, err);
    }
}
