package dev.parley.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A real PostgreSQL cluster in a temporary directory, on a free loopback port that it keeps over restarts. Any password
 * is accepted, and prepared transactions are on.
 */
public final class PostgresServer implements AutoCloseable {

    public static final String USER = "postgres";

    private static PostgresServer common;

    private final PostgresPrograms programs = new PostgresPrograms();
    private final Path data = programs.directory().resolve("data");
    private final Path log = programs.directory().resolve("postgres.log");
    private final int port = freePort();
    private final Cleanup cleanup;
    private volatile boolean running;

    /** One server for all the tests of a JVM that neither stop it nor change it. Each takes a schema of its own. */
    public static synchronized PostgresServer common() {
        if (common == null) {
            common = new PostgresServer("deadlock_timeout = 200ms");
        }
        return common;
    }

    public static String newSchemaName() {
        return "test_" + UUID.randomUUID().toString().replace("-", "");
    }

    /** Creates and starts a cluster. Each setting is a line of {@code postgresql.conf}. */
    public PostgresServer(String... settings) {
        cleanup = new Cleanup("postgres", this::discard);
        programs.run("initdb", "-D", data.toString(), "-U", USER, "-A", "trust", "-E", "UTF8", "--no-locale", "-N");
        configure("port = " + port, "listen_addresses = '127.0.0.1'", "unix_socket_directories = ''");
        configure("max_prepared_transactions = 100");
        configure(settings);
        start();
    }

    /** Adds lines to {@code postgresql.conf}, which count from the next start. */
    public void configure(String... settings) {
        try {
            Files.write(data.resolve("postgresql.conf"), List.of(settings), StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Creates a user who must log in with SCRAM, and who may create schemas but is no superuser. */
    public void addUser(String name, String password) {
        execute("SET password_encryption = 'scram-sha-256'; CREATE ROLE %1$s LOGIN PASSWORD '%2$s';"
                        .formatted(name, password)
                + " GRANT CREATE ON DATABASE postgres TO " + name);
        Path rules = data.resolve("pg_hba.conf");
        try {
            Files.writeString(rules, "host all " + name + " 127.0.0.1/32 scram-sha-256\n" + Files.readString(rules));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        restart();
    }

    /**
     * Drops this server's data and makes it the synchronous standby of another, which is restarted on the way. The
     * files are copied while it is down, as the bundled programs have no {@code pg_basebackup}.
     */
    public void follow(PostgresServer primary) {
        if (running) {
            kill();
        }
        primary.stop();
        programs.replace(data, primary.data);
        primary.configure("synchronous_standby_names = '*'");
        primary.start();
        configure("port = " + port, "synchronous_standby_names = ''");
        configure("primary_conninfo = 'host=127.0.0.1 port=%d user=%s'".formatted(primary.port, USER));
        programs.touch(data.resolve("standby.signal"));
        start();
        await().atMost(Duration.ofMinutes(1))
                .until(() -> primary.query("SELECT sync_state FROM pg_stat_replication")
                        .contains("sync"));
    }

    /** Returns once this standby accepts writes. */
    public void promote() {
        programs.run("pg_ctl", "promote", "-w", "-D", data.toString());
    }

    public Path data() {
        return data;
    }

    public int port() {
        return port;
    }

    public String url() {
        return url("postgres");
    }

    public String url(String database) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + database;
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url(), USER, "");
    }

    public void execute(String sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }

    /** The first column of each row, as text. */
    public List<String> query(String sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }

    /** Returns once the server accepts connections. */
    public void start() {
        startUnder(List.of());
    }

    /** As {@link #start}, through a command such as a tracer. */
    public void startUnder(List<String> wrapper) {
        try {
            programs.run(wrapper, "pg_ctl", "start", "-w", "-D", data.toString(), "-l", log.toString());
        } catch (IllegalStateException e) {
            throw new IllegalStateException("PostgreSQL did not start:\n" + log(), e);
        }
        running = true;
    }

    /** Shuts down in good order, without waiting for clients. */
    public void stop() {
        stop("fast");
    }

    /** Ends every process with no checkpoint, so that the next start is a crash recovery. */
    public void kill() {
        stop("immediate");
    }

    public void restart() {
        stop();
        start();
    }

    /** All that the server has logged, over all its runs. */
    public String log() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        cleanup.close();
    }

    private void discard() {
        if (running) {
            kill();
        }
        programs.close();
    }

    private void stop(String mode) {
        programs.run("pg_ctl", "stop", "-w", "-m", mode, "-D", data.toString());
        running = false;
    }

    // Picks a port below the range for outgoing connections, which could otherwise take it during a restart.
    static int freePort() {
        IOException taken = null;
        for (int attempt = 0; attempt < 100; attempt++) {
            int candidate = ThreadLocalRandom.current().nextInt(10_100, 13_500);
            try (ServerSocket socket = new ServerSocket(candidate, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (IOException e) {
                taken = e;
            }
        }
        throw new UncheckedIOException("Found no free port for PostgreSQL", taken);
    }
}
