package dev.parley.galleon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A running program, whose output goes to a file. Closing kills it. */
final class Command implements AutoCloseable {
    /** Only a failure reaches it. The first provisioning downloads a server. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final Process process;
    private final Path output;

    Command(List<String> words, Map<String, String> environment, Path output) throws IOException {
        this.output = output;
        ProcessBuilder builder = new ProcessBuilder(words).redirectErrorStream(true);
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().putAll(environment);
        process = builder.redirectOutput(output.toFile()).start();
    }

    String output() throws IOException {
        return new String(Files.readAllBytes(output), UTF_8);
    }

    void awaitOutput(String text) throws IOException {
        await(text + " in " + output).atMost(PATIENCE).until(() -> !process.isAlive() || output().contains(text));
        if (!output().contains(text)) {
            throw new AssertionError("The program ended without printing " + text + ":\n" + output());
        }
    }

    int awaitExit() {
        await("the end of " + output).atMost(PATIENCE).until(() -> !process.isAlive());
        return process.exitValue();
    }

    /** A script does not pass the signal on, and ends with its JVM. */
    void stop() {
        process.children().findFirst().orElse(process.toHandle()).destroy();
        awaitExit();
    }

    @Override
    public void close() {
        List<ProcessHandle> all = Stream.concat(process.descendants(), Stream.of(process.toHandle()))
                .toList();
        all.forEach(ProcessHandle::destroyForcibly);
        await("the end of " + output).atMost(PATIENCE).until(() -> all.stream().noneMatch(ProcessHandle::isAlive));
    }
}
