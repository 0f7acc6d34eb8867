package dev.parley.runtime.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.runtime.config.StoreLocation;
import dev.parley.testing.PostgresServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * A closed broker's database as plain SQL. {@code pg_dump} leaves a prepared transaction out, so that one is written as
 * the locks that it holds and the rows that it changes. Restoring it runs none of Parley's Java code.
 */
public final class PostgresDump implements AutoCloseable {

    private static final String BRANCH = "\n-- The prepared branch\n";
    private static final String SETTLE = """
            UPDATE parley.home SET table_id = tableoid, written_by = (txid_current() % 4294967296)::text, database_id = NULL;
            """;
    private static final List<String> TABLES =
            List.of("conversation_group", "endpoint", "note", "message", "tally_entry");

    private final Connection connection;

    public PostgresDump(StoreLocation location) throws SQLException {
        connection = DriverManager.getConnection(
                ((StoreLocation.Url) location).login().url(), PostgresServer.USER, "");
    }

    int format() throws SQLException {
        return Integer.parseInt(column("SELECT format FROM parley.broker").get(0));
    }

    /** The columns, indexes and options of the tables. */
    List<String> layout() throws SQLException {
        return column("""
                SELECT concat_ws(' ', relname, reloptions, relreplident, pg_get_indexdef(c.oid), attname,
                    format_type(atttypid, atttypmod), attnotnull, attstorage, pg_get_expr(adbin, adrelid))
                FROM pg_class c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped
                    LEFT JOIN pg_attrdef ON adrelid = c.oid AND adnum = attnum
                WHERE relnamespace = 'parley'::regnamespace AND relkind IN ('r', 'i', 'S')""");
    }

    /** Commits the branch on the way. */
    String dump() throws Exception {
        // It stands for the database itself, and not for a restored copy, which would start disabled.
        return pgDump() + SETTLE + BRANCH + branch();
    }

    /** What {@code pg_dump} makes of the schema {@code parley}, less the lines that only psql or a newer server knows. */
    private String pgDump() throws Exception {
        Process dump = new ProcessBuilder(
                        "pg_dump",
                        "--inserts",
                        "--no-owner",
                        "--schema=parley",
                        "--host=127.0.0.1",
                        "--port=" + PostgresServer.common().port(),
                        "--username=" + PostgresServer.USER,
                        connection.getCatalog())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String committed = new String(dump.getInputStream().readAllBytes(), UTF_8);
        assertThat(dump.waitFor()).isZero();
        return committed.replaceAll("(?m)^(\\\\(un)?restrict .*|SET transaction_timeout.*)\n", "");
    }

    void restore(String dump) throws SQLException {
        for (String part : dump.split(BRANCH, -1)) {
            execute(part);
        }
    }

    /** A restore cannot rename a schema, so the original steps aside for a moment. */
    void dumpAndRestoreAs(String schema) throws Exception {
        String dump = pgDump();
        execute("ALTER SCHEMA parley RENAME TO aside");
        restore(dump);
        execute("ALTER SCHEMA parley RENAME TO " + schema + "; ALTER SCHEMA aside RENAME TO parley");
    }

    public void rollBackBranch() throws SQLException {
        execute("ROLLBACK PREPARED " + branchName());
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private String branchName() throws SQLException {
        return column("SELECT quote_literal(gid) FROM pg_prepared_xacts WHERE database = current_database()")
                .get(0);
    }

    private String branch() throws SQLException {
        String name = branchName();
        List<String> lines = new ArrayList<>(List.of("BEGIN"));
        lines.addAll(column("""
                SELECT format('SELECT FROM parley.conversation_group WHERE id = %L FOR UPDATE', id)
                FROM parley.conversation_group
                WHERE id NOT IN (SELECT id FROM parley.conversation_group FOR UPDATE SKIP LOCKED)"""));
        for (String table : TABLES) {
            execute("CREATE TEMPORARY TABLE old_%1$s AS SELECT t::text AS line FROM parley.%1$s t".formatted(table));
        }
        execute("COMMIT PREPARED " + name);
        for (String table : TABLES) {
            lines.addAll(column("""
                    SELECT format('DELETE FROM parley.%1$s t WHERE t::text = %%L', line)
                    FROM (SELECT line FROM old_%1$s EXCEPT ALL SELECT t::text FROM parley.%1$s t) gone""".formatted(table)));
            lines.addAll(column("""
                    SELECT format('INSERT INTO parley.%1$s SELECT (%%L::parley.%1$s).*', line)
                    FROM (SELECT t::text AS line FROM parley.%1$s t EXCEPT ALL SELECT line FROM old_%1$s) made""".formatted(table)));
        }
        lines.add("PREPARE TRANSACTION " + name);
        return String.join(";\n", lines) + ";\n";
    }

    public void execute(String statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(statements);
        }
    }

    public List<String> column(String query) throws SQLException {
        return column(connection, query);
    }

    static List<String> column(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }
}
