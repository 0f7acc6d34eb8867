package dev.parley.it.server;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** One run of a server's JVM. It is killed, at the latest, when this JVM exits. */
final class ServerProcess {
    private final Process process;
    private final Thread reaper;

    ServerProcess(List<String> command, Map<String, String> environment, Path console) {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        try {
            process = builder.directory(console.resolve("..").normalize().toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(Redirect.appendTo(console.toFile()))
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot run " + command, e);
        }
        reaper = new Thread(process::destroyForcibly, "wildfly-reaper-" + process.pid());
        Runtime.getRuntime().addShutdownHook(reaper);
    }

    boolean isAlive() {
        return process.isAlive();
    }

    long pid() {
        return process.pid();
    }

    void terminate() {
        process.destroy();
    }

    void kill() {
        process.destroyForcibly();
    }

    int awaitExit() {
        await("the exit of WildFly, process " + pid()).atMost(WildFly.PATIENCE).until(() -> !process.isAlive());
        Runtime.getRuntime().removeShutdownHook(reaper);
        return process.exitValue();
    }
}
