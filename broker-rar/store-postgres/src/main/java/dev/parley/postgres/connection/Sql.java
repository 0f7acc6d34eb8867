package dev.parley.postgres.connection;

import dev.parley.engine.provider.DatabaseLogin;
import dev.parley.engine.table.Table;
import dev.parley.postgres.script.Schema;
import dev.parley.postgres.script.TableFunctions;
import java.io.ByteArrayInputStream;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs Parley's statements on a borrowed connection. Plain JDBC only: the driver may be the application's. */
public final class Sql {

    /** Work on a connection. */
    public interface Work<T extends @Nullable Object> {
        T on(Sql sql) throws SQLException;
    }

    /** Reads the current row. */
    public interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    private interface Execution<T> {
        T of(PreparedStatement prepared) throws SQLException;
    }

    /** A parameter that is an array of this PostgreSQL type. */
    public static final class Column {
        private final String type;
        private final Object[] values;

        private Column(String type, Object[] values) {
            this.type = type;
            this.values = values;
        }

        /** The array's only element, if that is a value which is sent as a stream. */
        public Optional<byte[]> streamed() {
            return values.length == 1 && values[0] instanceof byte[] bytes && bytes.length > STREAMED_BYTES
                    ? Optional.of(bytes)
                    : Optional.empty();
        }

        /** For a column of a {@link Table}. Any of the values may be null. */
        public static Column of(Table.Column column, List<@Nullable Object> values) {
            Object[] typed = switch (column.type()) {
                case ID -> new UUID[0];
                case TEXT -> new String[0];
                case INTEGER -> new Integer[0];
                case LONG -> new Long[0];
                case FLAG -> new Boolean[0];
                case BYTES -> new byte[0][];
            };
            return new Column(TableFunctions.typeOf(column), values.toArray(typed));
        }

        public static <T> Column uuids(Collection<T> rows, Function<T, UUID> value) {
            return new Column("uuid", rows.stream().map(value).toArray(UUID[]::new));
        }

        public static <T> Column ints(Collection<T> rows, Function<T, Integer> value) {
            return new Column("int4", rows.stream().map(value).toArray(Integer[]::new));
        }

        public static <T> Column longs(Collection<T> rows, Function<T, @Nullable Long> value) {
            return new Column("int8", rows.stream().map(value).toArray(Long[]::new));
        }

        public static <T> Column booleans(Collection<T> rows, Function<T, Boolean> value) {
            return new Column("bool", rows.stream().map(value).toArray(Boolean[]::new));
        }

        public static <T> Column texts(Collection<T> rows, Function<T, @Nullable String> value) {
            return new Column("text", rows.stream().map(value).toArray(String[]::new));
        }

        public static <T> Column bytes(Collection<T> rows, Function<T, byte[]> value) {
            return new Column("bytea", rows.stream().map(value).toArray(byte[][]::new));
        }
    }

    /** A larger parameter is sent as a stream, as the driver would copy it otherwise. */
    private static final int STREAMED_BYTES = 8 << 20;

    private final Connection connection;
    private final Schema schema;
    private final PoolerSupport.Traits traits;

    public Sql(Connection connection, Schema schema) {
        this(connection, schema, PoolerSupport.Traits.DIRECT);
    }

    Sql(Connection connection, Schema schema, PoolerSupport.Traits traits) {
        this.connection = connection;
        this.schema = schema;
        this.traits = traits;
    }

    /** Whether the next transaction may run in another session. */
    public boolean isPooled() {
        return traits.pooled();
    }

    /** Leaves auto-commit mode. */
    void begin() throws SQLException {
        connection.setAutoCommit(false);
        if (!traits.readsCommitted()) {
            execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
        }
    }

    /** How the connection was made, also if it comes from a datasource. */
    public DatabaseLogin login() throws SQLException {
        DatabaseMetaData about = connection.getMetaData();
        return new DatabaseLogin(about.getURL(), about.getUserName(), null);
    }

    public Connection connection() {
        return connection;
    }

    /**
     * For statements that take no parameters and are not worth preparing. Their schema and routine names are not
     * rewritten.
     */
    public void execute(String statements) throws SQLException {
        try (Statement once = connection.createStatement()) {
            once.setEscapeProcessing(false);
            once.execute(statements);
        }
    }

    /** Several statements, separated by semicolons, go in one round trip. */
    public void run(String statements, @Nullable Object... parameters) throws SQLException {
        readingCommitted(sql -> {
            try (PreparedStatement prepared = connection.prepareStatement(schema.sql(statements))) {
                return exchange(bind(prepared, parameters), PreparedStatement::execute);
            }
        });
    }

    public <T> List<T> list(Row<T> reader, String statement, @Nullable Object... parameters) throws SQLException {
        return readingCommitted(sql -> {
            try (PreparedStatement prepared = connection.prepareStatement(schema.sql(statement));
                    ResultSet rows = exchange(bind(prepared, parameters), PreparedStatement::executeQuery)) {
                List<T> results = new ArrayList<>();
                while (rows.next()) {
                    results.add(reader.read(rows));
                }
                return results;
            }
        });
    }

    /** As {@link #list}, but leaves out the rows for which the reader returns empty. */
    public <T> List<T> present(Row<Optional<T>> reader, String statement, @Nullable Object... parameters)
            throws SQLException {
        return list(reader, statement, parameters).stream()
                .flatMap(Optional::stream)
                .toList();
    }

    public <T> Optional<T> first(Row<T> reader, String statement, @Nullable Object... parameters) throws SQLException {
        return list(reader, statement, parameters).stream().findFirst();
    }

    /** Refuses a session whose commits are not flushed, and has the open transaction wait for a synchronous standby. */
    public void checkSettings() throws SQLException {
        run("SELECT parley.enforce_settings()");
    }

    /** Runs work as one transaction, on a connection that is in auto-commit mode before and after. */
    public <T extends @Nullable Object> T atomically(Work<T> work) throws SQLException {
        try {
            begin();
            T result = work.on(this);
            connection.commit();
            connection.setAutoCommit(true);
            return result;
        } catch (SQLException | RuntimeException e) {
            try {
                connection.rollback();
                connection.setAutoCommit(true);
            } catch (SQLException lost) {
                e.addSuppressed(lost);
            }
            throw e;
        }
    }

    /**
     * Closes the connection if the heap runs out in the middle of an exchange with the server. The driver would
     * otherwise take the rest of the answer for that of the next statement.
     */
    private <T> T exchange(PreparedStatement prepared, Execution<T> execution) throws SQLException {
        try {
            return execution.of(prepared);
        } catch (OutOfMemoryError e) {
            try {
                connection.abort(Runnable::run);
            } catch (SQLException notClosed) {
                e.addSuppressed(notClosed);
            }
            throw e;
        }
    }

    private <T> T readingCommitted(Work<T> statement) throws SQLException {
        return traits.readsCommitted() || !connection.getAutoCommit() ? statement.on(this) : atomically(statement);
    }

    private PreparedStatement bind(PreparedStatement prepared, @Nullable Object[] parameters) throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            if (parameters[i] instanceof Column column) {
                prepared.setArray(i + 1, connection.createArrayOf(column.type, column.values));
            } else if (parameters[i] instanceof byte[] bytes && bytes.length > STREAMED_BYTES) {
                prepared.setBinaryStream(i + 1, new ByteArrayInputStream(bytes), bytes.length);
            } else {
                prepared.setObject(i + 1, parameters[i]);
            }
        }
        return prepared;
    }
}
