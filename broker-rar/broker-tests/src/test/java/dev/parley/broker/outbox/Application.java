package dev.parley.broker.outbox;

import dev.parley.runtime.outbox.ConnectionSource;
import dev.parley.runtime.outbox.OutboxDdl;
import dev.parley.runtime.outbox.TableName;
import dev.parley.testing.MariaDbServer;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.fixture.PostgresDump;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An application's database with an outbox table, in a schema of its own. It is PostgreSQL, or MariaDB if the system
 * property {@code test.outbox} says so.
 */
final class Application implements AutoCloseable {

    static final OutboxDdl KIND = OutboxDdl.of(System.getProperty("test.outbox", "postgresql"));
    static final boolean POSTGRES = KIND == OutboxDdl.POSTGRESQL;

    final String schema = PostgresServer.newSchemaName();
    final String url = urlOf(schema);
    private final List<Connection> opened = new CopyOnWriteArrayList<>();
    private final Connection own;

    Application() {
        try (Connection first = DriverManager.getConnection(urlOf(""))) {
            run(first, "CREATE SCHEMA " + schema);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        own = connect();
        create();
    }

    void create() {
        Stream.of(KIND.creating(TableName.DEFAULT).split(";\n")).forEach(this::run);
    }

    Connection connect() {
        try {
            Connection connection = DriverManager.getConnection(url);
            opened.add(connection);
            return connection;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A writer in an open transaction, which fails if it has to wait for a lock. */
    Connection begin() {
        Connection writer = connect();
        run(writer, POSTGRES ? "SET lock_timeout = '1s'" : "SET innodb_lock_wait_timeout = 1, lock_wait_timeout = 1");
        run(writer, "BEGIN");
        return writer;
    }

    /** Posts each text with the group key {@code k}. */
    void post(String service, String... texts) {
        post(own, service, texts);
    }

    static void post(Connection writer, String service, String... texts) {
        for (String text : texts) {
            run(writer, "INSERT INTO parley_outbox (to_service, group_key, body) VALUES (?, 'k', ?)", service, text);
        }
    }

    /** Posts the numbers from 1 in one statement, with the group key {@code k}. */
    void postNumbers(String service, int count) {
        run(
                "INSERT INTO parley_outbox (to_service, group_key, body) SELECT ?, 'k', seq FROM "
                        + (POSTGRES ? "generate_series(1, " + count + ") seq" : "seq_1_to_" + count),
                service);
    }

    static List<String> numbers(int count) {
        return IntStream.rangeClosed(1, count).mapToObj(String::valueOf).toList();
    }

    /** Empties the table, and starts its ids at 1 again. */
    void truncate() {
        run("TRUNCATE TABLE parley_outbox" + (POSTGRES ? " RESTART IDENTITY" : ""));
    }

    int rows() {
        return Integer.parseInt(column("SELECT COUNT(*) FROM parley_outbox").get(0));
    }

    void run(String sql, Object... parameters) {
        run(own, sql, parameters);
    }

    static void run(Connection connection, String sql, Object... parameters) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            statement.execute();
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }

    List<String> column(String query) {
        return column(own, query);
    }

    static List<String> column(Connection connection, String query) {
        try {
            return PostgresDump.column(connection, query);
        } catch (SQLException e) {
            throw new IllegalStateException(query, e);
        }
    }

    /** Lends one connection again and again, as a pool would. */
    static ConnectionSource lending(Connection connection) {
        return new ConnectionSource() {
            @Override
            public Connection take() {
                return connection;
            }

            @Override
            public void giveBack(Connection lent, boolean sound) {}
        };
    }

    @Override
    public void close() throws SQLException {
        for (Connection connection : opened) {
            connection.close();
        }
    }

    private static String urlOf(String schema) {
        return POSTGRES
                ? PostgresServer.common().url() + "?user=" + PostgresServer.USER + "&currentSchema=" + schema
                : MariaDbServer.common().url(schema);
    }
}
