package dev.parley.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** A broker that {@code serve} runs in a process of its own, which is given T-SQL on its standard input. */
final class BrokerProcess implements AutoCloseable {

    private static final JsonFactory JSON = new JsonFactory();
    private static final String DONE = "[{\"done\":1}]";
    private static final AtomicInteger NEXT_PORT = new AtomicInteger(new Random().nextInt(20_000, 31_000));

    final String name;
    final int port = freePort();

    private final Path directory;
    private final List<String> arguments = new ArrayList<>(List.of("serve", "--format", "json", "--init", "-"));
    private volatile Process process;

    BrokerProcess(String name, Path directory, List<String> settings) {
        this.name = name;
        this.directory = directory;
        arguments.addAll(List.of("--set", "listenerPort=" + port));
        settings.forEach(setting -> arguments.addAll(List.of("--set", setting)));
        start();
    }

    void start() {
        try {
            process = Jar.command(directory, arguments)
                    .redirectError(ProcessBuilder.Redirect.appendTo(logFile().toFile()))
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** With SIGKILL. */
    void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** Executes a script, and returns every value of its result sets, row by row. */
    List<String> run(String script) {
        try {
            process.outputWriter(UTF_8)
                    .append(script)
                    .append("\nGO\nSELECT 1 AS done\nGO\n")
                    .flush();
            List<String> values = new ArrayList<>();
            BufferedReader results = process.inputReader(UTF_8);
            for (String line = results.readLine(); !DONE.equals(line); line = results.readLine()) {
                if (line == null) {
                    throw new AssertionError(name + " has ended during:\n" + script + "\n" + log());
                }
                addValues(line, values);
            }
            return values;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    int count(String rows) {
        return Integer.parseInt(run("SELECT COUNT(*) FROM " + rows).get(0));
    }

    String log() {
        try {
            return Files.readString(logFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Leaves the log in the test's output. */
    @Override
    public void close() {
        kill();
        System.out.println("--- " + name + "\n" + log());
    }

    private Path logFile() {
        return directory.resolve(name + ".log");
    }

    private static void addValues(String resultSet, List<String> values) throws IOException {
        try (JsonParser parser = JSON.createParser(resultSet)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isScalarValue()) {
                    values.add(parser.getText());
                }
            }
        }
    }

    /**
     * Picks a port below the range for outgoing connections, which could otherwise take it while the broker is down.
     */
    static int freePort() {
        while (true) {
            int port = NEXT_PORT.getAndIncrement();
            try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (BindException e) {
                System.out.println("Port " + port + " is taken.");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
