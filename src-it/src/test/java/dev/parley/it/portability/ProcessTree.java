package dev.parley.it.portability;

import static org.awaitility.Awaitility.await;

import dev.parley.it.server.WildFly;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A server's launcher and the JVM that it starts. They are killed, at the latest, when this JVM exits. */
final class ProcessTree {
    private final Process launcher;
    private final Thread reaper = new Thread(this::killAll, "server-reaper");

    /** Runs the command in the console's directory, on this JVM's Java. */
    ProcessTree(List<String> command, Map<String, String> environment, Path console) {
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(console.getParent().toFile())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(console.toFile()));
        builder.environment().putAll(environment);
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        try {
            launcher = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot run " + command, e);
        }
        Runtime.getRuntime().addShutdownHook(reaper);
    }

    boolean isAlive() {
        return launcher.isAlive();
    }

    void terminate() {
        launcher.destroy();
        awaitExit();
    }

    void kill() {
        List<ProcessHandle> children = killAll();
        awaitExit();
        await("the end of " + children)
                .atMost(WildFly.PATIENCE)
                .until(() -> children.stream().noneMatch(ProcessHandle::isAlive));
    }

    int awaitExit() {
        await("the exit of process " + launcher.pid()).atMost(WildFly.PATIENCE).until(() -> !launcher.isAlive());
        Runtime.getRuntime().removeShutdownHook(reaper);
        return launcher.exitValue();
    }

    private List<ProcessHandle> killAll() {
        List<ProcessHandle> children = launcher.descendants().toList();
        children.forEach(ProcessHandle::destroyForcibly);
        launcher.destroyForcibly();
        return children;
    }
}
