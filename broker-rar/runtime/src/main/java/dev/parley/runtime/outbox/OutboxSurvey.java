package dev.parley.runtime.outbox;

import static java.util.Objects.requireNonNullElse;

import dev.parley.engine.outbox.OutboxTable.Refusal;
import dev.parley.engine.outbox.OutboxTable.Survey;
import dev.parley.runtime.outbox.OutboxDatabase.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Duration;
import java.util.Calendar;
import java.util.Locale;
import java.util.Optional;
import java.util.TimeZone;

/** The queries that say what waits in an outbox table. None of them reads all of a backlog. */
record OutboxSurvey(TableName table, Session session) {

    private static final int MOST_COUNTED = 10_000;

    Survey take() throws SQLException {
        long count = count();
        return count == 0 ? new Survey(0, Duration.ZERO, Optional.empty()) : new Survey(count, oldest(), refused());
    }

    private long count() throws SQLException {
        long count = number(
                "SELECT COUNT(*) FROM (SELECT id FROM %s ORDER BY id%s) counted".formatted(table, first(MOST_COUNTED)));
        if (count < MOST_COUNTED) {
            return count;
        }
        long last = endOfIds("DESC");
        long first = endOfIds("ASC");
        // The first is 0 if the table has been emptied meanwhile.
        return first == 0 ? 0 : Math.max(count, last - first + 1);
    }

    private Duration oldest() throws SQLException {
        String sql = "SELECT created_at, %s FROM %s ORDER BY id%s"
                .formatted(session.dialect().now(), table, first(1));
        return session.query(sql, OutboxSurvey::ageOf).stream().findFirst().orElse(Duration.ZERO);
    }

    private Optional<Refusal> refused() throws SQLException {
        String sql =
                "SELECT id, token, error_number, error_text FROM %s WHERE error_number > 0 ORDER BY error_number, to_service, id%s"
                        .formatted(table, first(1));
        return session
                .query(
                        sql,
                        row -> new Refusal(
                                JdbcOutboxTable.keyOf(row), row.getInt(3), requireNonNullElse(row.getString(4), "")))
                .stream()
                .findFirst();
    }

    /** For MIN or MAX, a database that takes the table to be small would read all of it. */
    private long endOfIds(String direction) throws SQLException {
        return number("SELECT COALESCE(MAX(id), 0) FROM (SELECT id FROM %s ORDER BY id %s%s) one"
                .formatted(table, direction, first(1)));
    }

    private String first(int rows) {
        return session.dialect().first(rows);
    }

    private long number(String sql) throws SQLException {
        return session.query(sql, row -> row.getLong(1)).get(0);
    }

    /** Both times are read in one zone that has no summer time, whatever the JVM's is. */
    private static Duration ageOf(ResultSet row) throws SQLException {
        Calendar utc = Calendar.getInstance(TimeZone.getTimeZone("UTC"), Locale.ROOT);
        Timestamp created = row.getTimestamp(1, utc);
        Duration age = created == null
                ? Duration.ZERO
                : Duration.between(created.toInstant(), row.getTimestamp(2, utc).toInstant());
        return age.isNegative() ? Duration.ZERO : age;
    }
}
