package dev.parley.sqlite.statement;

import dev.parley.engine.catalog.object.Mailbox;
import dev.parley.engine.store.StoreStatistics;
import dev.parley.sqlite.connection.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The counts of messages and endpoints. Triggers keep them, so they are part of each commit, and fit on a page or two. */
public final class Tallies {

    private static final String TABLE = """
            CREATE TABLE tally (
                service INTEGER NOT NULL, box INTEGER NOT NULL, label TEXT NOT NULL,
                added INTEGER NOT NULL, removed INTEGER NOT NULL, PRIMARY KEY (service, box, label)) STRICT, WITHOUT ROWID""";

    // Steps from service to service, and probes each index once for each place where an oldest message can lie.
    private static final String HEADS = """
            WITH RECURSIVE visible(service) AS (
                SELECT min(service) FROM endpoint INDEXED BY waiting_by_age WHERE oldest IS NOT NULL
                UNION ALL
                SELECT (SELECT min(service) FROM endpoint INDEXED BY waiting_by_age
                    WHERE service > visible.service AND oldest IS NOT NULL)
                FROM visible WHERE service IS NOT NULL),
            aside(service) AS (
                SELECT min(service) FROM endpoint INDEXED BY waiting_aside WHERE earliest IS NOT NULL
                UNION ALL
                SELECT (SELECT min(service) FROM endpoint INDEXED BY waiting_aside
                    WHERE service > aside.service AND earliest IS NOT NULL)
                FROM aside WHERE service IS NOT NULL)
            SELECT service, box, enqueued_at FROM message WHERE id IN (
                SELECT (SELECT min(oldest) FROM endpoint INDEXED BY waiting_by_age
                    WHERE service = visible.service AND priority = level.value AND oldest IS NOT NULL)
                FROM visible, json_each('[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]') level
                UNION ALL
                SELECT (SELECT min(earliest) FROM endpoint INDEXED BY waiting_aside
                    WHERE service = aside.service AND earliest IS NOT NULL)
                FROM aside
                UNION ALL
                SELECT (SELECT min(id) FROM message INDEXED BY message_aside
                    WHERE box = 1 AND box != 0 AND service = tally.service)
                FROM tally WHERE box = 1 AND added > removed)""";

    private static final String BACKLOG = """
            SELECT coalesce(sum(added - removed), 0) FROM tally
            WHERE service IN (SELECT value FROM json_each(?)) AND box IN (0, 4) AND label = 'APPLICATION'""";

    /** A table whose rows are counted. The expressions are of one row, which they call %1$s. */
    private record Counted(String table, String changing, String box, String label, String condition) {

        List<String> triggers() {
            String moved = "new.%1$s != old.%1$s AND ".formatted(changing);
            return List.of(
                    trigger("added", "INSERT", condition.formatted("new"), add()),
                    trigger("removed", "DELETE", condition.formatted("old"), remove()),
                    trigger("changed", "UPDATE OF " + changing, moved + condition.formatted("old"), remove() + add()));
        }

        private String trigger(String name, String event, String when, String body) {
            return "CREATE TRIGGER %1$s_%2$s AFTER %3$s ON %1$s WHEN %4$s BEGIN %5$s END"
                    .formatted(table, name, event, when, body);
        }

        private String add() {
            return "INSERT INTO tally VALUES (%s, 1, 0) ON CONFLICT DO UPDATE SET added = added + 1;"
                    .formatted(key("new"));
        }

        private String remove() {
            return "INSERT INTO tally VALUES (%s, 0, 1) ON CONFLICT DO UPDATE SET removed = removed + 1;"
                    .formatted(key("old"));
        }

        private String key(String row) {
            return ("min(%1$s.service, " + Mailbox.FIRST_ID + "), " + box + ", " + label).formatted(row);
        }
    }

    private static final List<Counted> COUNTED = List.of(
            new Counted(
                    "message",
                    "box",
                    "%1$s.box",
                    "iif(%1$s.sequence = -1, '" + StoreStatistics.FAR_ERROR + "', %1$s.kind)",
                    "true"),
            new Counted(
                    "endpoint",
                    "state",
                    String.valueOf(StoreStatistics.ENDPOINTS),
                    "%1$s.state",
                    "%1$s.far_handle != zeroblob(16)"));

    private Tallies() {}

    public static Stream<String> definitions() {
        return Stream.concat(Stream.of(TABLE), COUNTED.stream().flatMap(counted -> counted.triggers().stream()));
    }

    public static long backlog(Sql sql, Set<Integer> services) throws SQLException {
        return sql.first(row -> row.getLong(1), BACKLOG, services.toString()).orElseThrow();
    }

    public static StoreStatistics read(Sql sql) throws SQLException {
        StoreStatistics statistics = new StoreStatistics();
        try (ResultSet rows = sql.query("SELECT service, box, label, added, removed FROM tally")) {
            while (rows.next()) {
                statistics.addTally(
                        rows.getInt(1), rows.getInt(2), rows.getString(3), rows.getLong(4), rows.getLong(5));
            }
        }
        try (ResultSet rows = sql.query(HEADS)) {
            while (rows.next()) {
                statistics.addHead(rows.getInt(1), rows.getInt(2), rows.getLong(3));
            }
        }
        return statistics;
    }
}
