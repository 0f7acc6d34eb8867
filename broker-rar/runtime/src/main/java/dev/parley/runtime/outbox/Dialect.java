package dev.parley.runtime.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What differs between databases in the statements that drain an outbox. */
enum Dialect {
    STANDARD(List.of()),

    /** The table's statistics are often those of an empty one, and a plan made for them would read all of a backlog. */
    POSTGRESQL(List.of("SET LOCAL enable_seqscan = off; SET LOCAL enable_sort = off; SET LOCAL jit = off")) {
        @Override
        List<String> beforeWriting() {
            return List.of(
                    "SET LOCAL idle_in_transaction_session_timeout = '" + IDLE_SECONDS + "s'",
                    "SELECT set_config('synchronous_commit', 'local', true) WHERE current_setting('synchronous_commit') = 'off'");
        }
    },

    /** Text goes both ways as bytes, as the connection's charset may lack some of its characters. */
    MYSQL(List.of("START TRANSACTION")) {
        @Override
        List<String> beforeWriting() {
            return List.of("SET @parley_wait = @@SESSION.wait_timeout, SESSION wait_timeout = " + IDLE_SECONDS);
        }

        @Override
        List<String> afterWriting() {
            return List.of("SET SESSION wait_timeout = @parley_wait");
        }

        @Override
        Optional<String> locking(TableName table, String ids) {
            return Optional.of("SELECT id FROM %s FORCE INDEX (PRIMARY) WHERE id IN (%s) ORDER BY id FOR UPDATE"
                    .formatted(table, ids));
        }

        @Override
        String first(int rows) {
            return " LIMIT " + rows;
        }

        @Override
        String now() {
            return "UTC_TIMESTAMP(3)";
        }

        @Override
        String text(String column) {
            return "CONVERT(CONVERT(" + column + " USING utf8mb4) USING binary)";
        }

        @Override
        byte @Nullable [] utf8(ResultSet row, int column) throws SQLException {
            return row.getBytes(column);
        }

        @Override
        String argument(String value, List<Object> parameters) {
            return "_utf8mb4 X'" + HexFormat.of().formatHex(value.getBytes(UTF_8)) + "'";
        }
    };

    private static final int IDLE_SECONDS = 5;

    @SuppressWarnings("ImmutableEnumChecker") // The lists are immutable.
    private final List<String> setUp;

    Dialect(List<String> setUp) {
        this.setUp = setUp;
    }

    static Dialect of(Connection connection) throws SQLException {
        return switch (connection.getMetaData().getDatabaseProductName()) {
            case "MariaDB", "MySQL" -> MYSQL;
            case "PostgreSQL" -> POSTGRESQL;
            default -> STANDARD;
        };
    }

    /** PostgreSQL's states for a cancelled statement and a lock timeout, and MariaDB's and MySQL's number for the latter. */
    static boolean isTimeout(SQLException e) {
        return e instanceof SQLTimeoutException
                || "57014".equals(e.getSQLState())
                || "55P03".equals(e.getSQLState())
                || e.getErrorCode() == 1205;
    }

    /**
     * Begins a transaction, and leaves the session's own settings as they are. A lower isolation level would show rows that
     * may yet roll back, and a higher one would lock the gaps that writers insert into.
     */
    List<String> beginning() {
        return Stream.concat(Stream.of("SET TRANSACTION ISOLATION LEVEL READ COMMITTED"), setUp.stream())
                .toList();
    }

    /**
     * What a transaction runs before it locks rows. A node that freezes with such locks would stop all others, so the database
     * is to end its session. The commit must be durable, as the receipt for the deleted rows is replaced afterwards.
     */
    List<String> beforeWriting() {
        return List.of();
    }

    /** Undoes what {@link #beforeWriting} has set beyond its transaction. */
    List<String> afterWriting() {
        return List.of();
    }

    /** A query that locks these rows, where a batch would wait for each of its locks anew. */
    Optional<String> locking(TableName table, String ids) {
        return Optional.empty();
    }

    /** What follows an ORDER BY. With {@code setMaxRows} in its place, the database might still sort or send all rows. */
    String first(int rows) {
        return " OFFSET 0 ROWS FETCH FIRST " + rows + " ROWS ONLY";
    }

    /** The clock of the column {@code created_at}. */
    String now() {
        return "CURRENT_TIMESTAMP";
    }

    /** Selects a column for {@link #utf8}. */
    String text(String column) {
        return column;
    }

    byte @Nullable [] utf8(ResultSet row, int column) throws SQLException {
        String text = row.getString(column);
        return text == null ? null : text.getBytes(UTF_8);
    }

    final @Nullable String string(ResultSet row, int column) throws SQLException {
        byte[] text = utf8(row, column);
        return text == null ? null : new String(text, UTF_8);
    }

    /** The SQL for a text value. It may add to the statement's parameters. */
    String argument(String value, List<Object> parameters) {
        parameters.add(value);
        return "?";
    }
}
