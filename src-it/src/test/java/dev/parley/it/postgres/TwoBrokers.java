package dev.parley.it.postgres;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.it.server.Build;
import dev.parley.it.server.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The manual's steps for a shop and a bank, moved to one directory and to the loopback interface. */
final class TwoBrokers {
    static final String PASSWORD = "opens-the-master-key";

    private final Path directory;
    private final Ports ports = Ports.reserve();

    TwoBrokers(Path directory) {
        this.directory = directory;
    }

    /** The step that starts with these words. */
    String step(String start) {
        return ManualCommands.block("guides/remote.md", start)
                .replace("4022", String.valueOf(ports.http()))
                .replace("4023", String.valueOf(ports.management()))
                .replaceAll("(shop|bank)[.]example", "127.0.0.1")
                .replace("LISTENER_IP = ALL", "LISTENER_IP = (127.0.0.1)")
                .replace("/etc/parley", directory.toString());
    }

    Map<String, String> settings(String broker) {
        return Map.of(
                "store",
                directory.resolve(broker).toString(),
                "keyFile",
                directory.resolve(broker + ".key").toString());
    }

    /** Runs steps with the command line, and returns all that it prints. */
    String run(String broker, String... steps) throws IOException, InterruptedException {
        Path script = Files.writeString(
                directory.resolve("steps.sql"), Stream.of(steps).map(this::step).collect(joining()));
        Path output = directory.resolve("output");
        ProcessBuilder command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-jar",
                Build.commandLine().toString(),
                "run",
                "--store=" + settings(broker).get("store"),
                "--key-file=" + settings(broker).get("keyFile"),
                "--var=NAME=" + broker,
                script.toString());
        command.environment().put("MASTER_KEY_PASSWORD", PASSWORD);
        Process process = command.redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES))
                    .as("the script ends")
                    .isTrue();
            assertThat(process.exitValue()).as(Files.readString(output)).isZero();
            return Files.readString(output);
        } finally {
            process.destroyForcibly();
        }
    }
}
