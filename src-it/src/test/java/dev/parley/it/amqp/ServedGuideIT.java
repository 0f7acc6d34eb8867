package dev.parley.it.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.it.server.Build;
import dev.parley.it.server.Ports;
import dev.parley.it.server.WildFly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The parts of the guide to AMQP that need no server. {@code SubsystemIT} runs the others. */
class ServedGuideIT {
    private final List<Process> started = new ArrayList<>();

    @TempDir
    Path directory;

    @AfterEach
    void stop() {
        for (Process process : started) {
            process.descendants().forEach(child -> {
                child.destroyForcibly();
                child.onExit().join();
            });
            process.destroyForcibly().onExit().join();
        }
    }

    @Test
    void thePythonServiceAnswersBothClientsThroughServe() throws Exception {
        AmqpGuide guide = new AmqpGuide(Ports.reserve().amqp(), directory);
        Files.createSymbolicLink(directory.resolve("parley-cli.jar"), Build.commandLine());
        Files.writeString(directory.resolve("parley.sql"), guide.blocks("sql").get(0));
        Path log = directory.resolve("serve.log");

        Process serve = start(guide.shell(guide.blocks("sh").get(0)), log);
        await().atMost(WildFly.PATIENCE)
                .until(() -> !serve.isAlive() || Files.readString(log).contains("is serving"));
        assertThat(log).content().contains("is serving");
        start(guide.python(guide.blocks("python").get(1)), directory.resolve("service.log"));

        guide.assertPythonClientIsGreeted(false);
        guide.assertJavaClientIsGreeted(false);
        assertThat(directory.resolve("service.log")).isEmptyFile();
        assertThat(log).content().doesNotContain(" WARN ", " ERROR ");
    }

    @Test
    void theGuideShowsTheBeanThatTheTestsDeploy() throws IOException {
        assertThat(Build.checkout().resolve("src-it/src/test/java/dev/parley/it/greeting/Greeter.java"))
                .content()
                .endsWith(new AmqpGuide(0, directory).blocks("java").get(0));
    }

    private Process start(ProcessBuilder command, Path log) throws IOException {
        Process process =
                command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        started.add(process);
        return process;
    }
}
