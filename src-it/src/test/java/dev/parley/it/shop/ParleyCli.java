package dev.parley.it.shop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.it.server.Build;
import dev.parley.it.server.WildFly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Parley's command line, on the embedded store of a server. */
public record ParleyCli(WildFly server) {

    Process start(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-jar",
                Build.commandLine().toString()));
        command.addAll(List.of(arguments));
        command.addAll(
                List.of("--store", server.directory().resolve("data/parley").toString()));
        return new ProcessBuilder(command).redirectErrorStream(true).start();
    }

    /** Returns what it has printed. It must succeed. */
    String run(String... arguments) throws IOException, InterruptedException {
        Process command = start(arguments);
        String said = new String(command.getInputStream().readAllBytes(), UTF_8);
        assertThat(command.waitFor()).as(said).isZero();
        return said;
    }

    public void runScript(String statements) throws IOException, InterruptedException {
        run(
                "run",
                Files.writeString(server.directory().resolve("script.sql"), statements)
                        .toString());
    }
}
