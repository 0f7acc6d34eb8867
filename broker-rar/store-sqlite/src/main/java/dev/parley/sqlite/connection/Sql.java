package dev.parley.sqlite.connection;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One connection and its prepared statements, for one thread at a time. Transactions are begun and ended in SQL. */
public final class Sql implements AutoCloseable {

    /** Work on a connection. */
    public interface Work<T extends @Nullable Object> {
        T on(Sql sql) throws SQLException;
    }

    /** Reads the current row. */
    public interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    private static final int BUSY_MILLIS = 10_000;

    private final Connection connection;
    private final Map<String, PreparedStatement> statements = new HashMap<>();

    public Sql(Path file) throws SQLException {
        this(SqliteDriver.connect(file, false));
    }

    private Sql(Connection connection) throws SQLException {
        this.connection = connection;
        try {
            // In auto-commit mode the driver adds a BEGIN and a COMMIT of its own after every statement.
            connection.setAutoCommit(false);
            execute("COMMIT");
            waitForLocks(BUSY_MILLIS);
            execute("PRAGMA temp_store = MEMORY");
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** A connection that neither changes the file nor creates it. */
    public static Sql reading(Path file) throws SQLException {
        return new Sql(SqliteDriver.connect(file, true));
    }

    /** For statements that run once. */
    public void execute(String statement) throws SQLException {
        try (Statement once = connection.createStatement()) {
            once.execute(statement);
        }
    }

    /** As {@link #execute}, for a statement that does part of its work for each row that it returns. */
    void executeToEnd(String statement) throws SQLException {
        try (Statement once = connection.createStatement()) {
            once.executeUpdate(statement);
        }
    }

    public int update(String statement, @Nullable Object... parameters) throws SQLException {
        try {
            return bind(statement, parameters).executeUpdate();
        } catch (SQLException e) {
            throw forget(statement, e);
        }
    }

    /** The caller closes the result, which ends the read's snapshot. */
    public ResultSet query(String statement, @Nullable Object... parameters) throws SQLException {
        try {
            return bind(statement, parameters).executeQuery();
        } catch (SQLException e) {
            throw forget(statement, e);
        }
    }

    public <T> List<T> list(Row<T> reader, String statement, @Nullable Object... parameters) throws SQLException {
        try (ResultSet rows = query(statement, parameters)) {
            List<T> results = new ArrayList<>();
            while (rows.next()) {
                results.add(reader.read(rows));
            }
            return results;
        }
    }

    public <T> Optional<T> first(Row<T> reader, String statement, @Nullable Object... parameters) throws SQLException {
        try (ResultSet rows = query(statement, parameters)) {
            return rows.next() ? Optional.of(reader.read(rows)) : Optional.empty();
        }
    }

    public int number(String query) throws SQLException {
        return first(row -> row.getInt(1), query).orElseThrow();
    }

    /** The first damage that one of SQLite's checks finds, on one line. */
    public Optional<String> finding(String check) throws SQLException {
        return first(row -> row.getString(1), "PRAGMA " + check + "(1)")
                .filter(result -> !result.equals("ok"))
                .map(result -> result.substring(result.lastIndexOf('\n') + 1));
    }

    /** Checkpoints the write-ahead log and empties it, unless a read is using it. Returns whether it did. */
    public boolean emptyLog() throws SQLException {
        waitForLocks(0);
        try {
            return number("PRAGMA wal_checkpoint(TRUNCATE)") == 0;
        } finally {
            waitForLocks(BUSY_MILLIS);
        }
    }

    public static byte[] bytes(UUID id) {
        return ByteBuffer.allocate(16)
                .putLong(id.getMostSignificantBits())
                .putLong(id.getLeastSignificantBits())
                .array();
    }

    public static UUID uuid(ResultSet row, int column) throws SQLException {
        return uuid(row.getBytes(column));
    }

    /** The reverse of {@link #bytes}. */
    public static UUID uuid(byte[] stored) {
        ByteBuffer bytes = ByteBuffer.wrap(stored);
        return new UUID(bytes.getLong(), bytes.getLong());
    }

    /** Clears a statement's parameters, which would otherwise keep a large body in memory. */
    public void release(String statement) throws SQLException {
        PreparedStatement prepared = statements.get(statement);
        if (prepared != null) {
            prepared.clearParameters();
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private void waitForLocks(int millis) throws SQLException {
        execute("PRAGMA busy_timeout = " + millis);
    }

    private PreparedStatement bind(String statement, @Nullable Object[] parameters) throws SQLException {
        PreparedStatement prepared = statements.get(statement);
        if (prepared == null) {
            prepared = connection.prepareStatement(statement);
            statements.put(statement, prepared);
        }
        for (int i = 0; i < parameters.length; i++) {
            prepared.setObject(i + 1, parameters[i] instanceof UUID id ? bytes(id) : parameters[i]);
        }
        return prepared;
    }

    // Removes a failed statement from the cache, as the driver finalises a statement after most errors.
    private SQLException forget(String statement, SQLException failure) {
        PreparedStatement broken = statements.remove(statement);
        try {
            if (broken != null) {
                broken.close();
            }
        } catch (SQLException e) {
            failure.addSuppressed(e);
        }
        return failure;
    }
}
