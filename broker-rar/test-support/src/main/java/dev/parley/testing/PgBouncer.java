package dev.parley.testing;

import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The machine's PgBouncer in transaction mode, in front of a server, on a free loopback port. */
public final class PgBouncer implements AutoCloseable {

    // PgBouncer uses its server sessions in turn, so each transaction of a client gets a different session.
    private static final String CONFIGURATION = """
            [databases]
            * = host=127.0.0.1 port=%d
            [pgbouncer]
            listen_addr = 127.0.0.1
            listen_port = %d
            unix_socket_dir =
            auth_type = trust
            auth_file = users.txt
            pool_mode = transaction
            server_round_robin = 1
            %s
            """;

    private final int port = PostgresServer.freePort();
    private final Path directory;
    private final Process process;
    private final Cleanup cleanup;

    /** Each setting is a line of {@code pgbouncer.ini}. */
    public PgBouncer(PostgresServer server, String... settings) {
        List<String> command = new ArrayList<>(PostgresPrograms.unprivileged());
        command.addAll(List.of(program().toString(), "pgbouncer.ini"));
        try {
            directory = Files.createTempDirectory("parley-pgbouncer");
            PostgresPrograms.handOver(directory);
            PostgresPrograms.handOver(
                    Files.writeString(directory.resolve("users.txt"), '"' + PostgresServer.USER + "\" \"\"\n"));
            PostgresPrograms.handOver(Files.writeString(
                    directory.resolve("pgbouncer.ini"),
                    CONFIGURATION.formatted(server.port(), port, String.join("\n", settings))));
            process = new ProcessBuilder(command)
                    .directory(directory.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(directory.resolve("log").toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        cleanup = new Cleanup("pgbouncer", this::discard);
        await().atMost(Duration.ofSeconds(30)).until(() -> !process.isAlive() || log().contains("process up"));
        if (!process.isAlive()) {
            throw new IllegalStateException("PgBouncer did not start:\n" + log());
        }
    }

    public String url(String database) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + database;
    }

    public String log() {
        try {
            return Files.readString(directory.resolve("log"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        cleanup.close();
    }

    private void discard() {
        process.destroyForcibly().onExit().join();
        PostgresPrograms.delete(directory);
    }

    private static Path program() {
        String path = System.getenv().getOrDefault("PATH", "") + File.pathSeparator + "/usr/sbin";
        return Stream.of(path.split(File.pathSeparator))
                .map(folder -> Path.of(folder, "pgbouncer"))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(
                        "This test needs pgbouncer on the PATH. On Debian: apt-get install pgbouncer"));
    }
}
