package dev.parley.it.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.it.server.Build;
import dev.parley.it.tutorial.Page;
import dev.parley.it.tutorial.Steps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;

/** The code of {@code docs/guides/amqp.md}, with a free port and with loopback for its host. */
public final class AmqpGuide {
    public static final String KEY_PASSWORD_VARIABLE = "AMQP_KEY_PASSWORD";
    public static final String KEY_PASSWORD = "password of the key";

    /** Debian's, as another Python on the path would not see Debian's packages. */
    private static final String PYTHON = "/usr/bin/python3";

    private final int port;
    private final Path directory;
    private final Page page;

    /** The programs run in {@code directory}. */
    public AmqpGuide(int port, Path directory) throws IOException {
        this.port = port;
        this.directory = directory;
        page = new Page(Files.readString(Build.checkout().resolve("docs/guides/amqp.md"))
                .replace("5672", String.valueOf(port))
                .replace("broker.example.com", "localhost"));
    }

    public int port() {
        return port;
    }

    public List<String> blocks(String language) {
        return page.blocks(language);
    }

    /** Returns the key store. */
    public Path makeCertificate() throws IOException, InterruptedException {
        run(shell(blocks("sh").get(1)));
        return directory.resolve("broker.p12");
    }

    public void assertJavaClientIsGreeted(boolean tls) throws IOException, InterruptedException {
        String client = blocks("java").get(1);
        Path source = Files.writeString(
                directory.resolve("Visitor.java"),
                tls
                        ? replaceLine(
                                client,
                                "ConnectionFactory factory =",
                                blocks("java").get(2))
                        : client);
        ProcessBuilder java = shell("java -XX:TieredStopAtLevel=1 " + source.getFileName());
        java.environment().put("CLASSPATH", System.getProperty("java.class.path"));

        assertThat(run(java)).containsPattern("\"text\": ?\"Hello, Ada\"");
    }

    public void assertPythonClientIsGreeted(boolean tls) throws IOException, InterruptedException {
        String client = blocks("python").get(0);

        assertThat(run(python(
                        tls
                                ? replaceLine(
                                        client, "connection =", blocks("python").get(2))
                                : client)))
                .isEqualTo("Hello, Ada\nHello, Grace\n");
    }

    ProcessBuilder python(String program) {
        return new ProcessBuilder(PYTHON, "-c", program);
    }

    ProcessBuilder shell(String commands) {
        ProcessBuilder shell = new ProcessBuilder("sh", "-ec", commands).directory(directory.toFile());
        shell.environment().merge("PATH", System.getProperty("java.home") + "/bin", (path, java) -> java + ":" + path);
        shell.environment().put(KEY_PASSWORD_VARIABLE, KEY_PASSWORD);
        return shell;
    }

    private String run(ProcessBuilder command) throws IOException, InterruptedException {
        return Steps.run(command, directory);
    }

    private static String replaceLine(String program, String start, String replacement) {
        assertThat(program).containsOnlyOnce(start);
        return program.replaceFirst(start + ".*\n", Matcher.quoteReplacement(replacement));
    }
}
