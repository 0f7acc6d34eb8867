package dev.parley.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A real MariaDB in a temporary directory, on a free loopback port, until the JVM exits. The system property
 * {@code mariadb.root} names the folder that has its {@code usr}.
 */
public final class MariaDbServer {

    private static MariaDbServer common;

    private final Path root = Path.of(System.getProperty("mariadb.root", "/"));
    private final int port = PostgresServer.freePort();
    private final Path directory;
    private final Process process;

    public static synchronized MariaDbServer common() {
        try {
            if (common == null) {
                common = new MariaDbServer();
            }
            return common;
        } catch (IOException e) {
            throw new UncheckedIOException("MariaDB does not start. CONTRIBUTING.md says how to provide it.", e);
        }
    }

    private MariaDbServer() throws IOException {
        directory = Files.createTempDirectory("parley-mariadb");
        Process install = start("bin/mariadb-install-db", "--auth-root-authentication-method=normal", "--skip-test-db");
        assertThat(install.onExit().join().exitValue()).as(log()).isZero();
        process = start(
                "sbin/mariadbd",
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--socket=" + directory.resolve("socket"),
                "--user=" + System.getProperty("user.name"));
        new Cleanup("mariadb", this::discard);
        await().atMost(Duration.ofMinutes(1)).until(() -> !process.isAlive() || log().contains("port: " + port));
        assertThat(process.isAlive()).as(log()).isTrue();
    }

    /** For the user root, who has no password. */
    public String url(String database) {
        return "jdbc:mariadb://127.0.0.1:" + port + "/" + database + "?user=root";
    }

    private Process start(String program, String... options) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                root.resolve("usr").resolve(program).toString(),
                "--no-defaults",
                "--basedir=" + root.resolve("usr"),
                "--datadir=" + directory.resolve("data")));
        command.addAll(List.of(options));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("log").toFile());
        try (Stream<Path> libraries = Files.list(root.resolve("usr/lib"))) {
            builder.environment()
                    .put(
                            "LD_LIBRARY_PATH",
                            libraries
                                    .map(Path::toString)
                                    .filter(path -> path.endsWith("-linux-gnu"))
                                    .collect(joining(":")));
        }
        return builder.start();
    }

    private String log() throws IOException {
        return Files.readString(directory.resolve("log"));
    }

    private void discard() {
        process.destroyForcibly().onExit().join();
        PostgresPrograms.delete(directory);
    }
}
