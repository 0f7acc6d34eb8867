package dev.parley.sqlite.statement;

import static java.util.Objects.requireNonNull;

import dev.parley.MessageKind;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.model.Removal;
import dev.parley.engine.store.StoreStatistics;
import dev.parley.sqlite.connection.Sql;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One statement of a commit. A prepared branch is stored as a list of these, so the name of a step and the order of its
 * parameters are part of the store's format.
 */
public record Write(Step step, List<@Nullable Object> parameters) {

    private static final String SPAN = "handle = ?1 AND box = ?2 AND sequence BETWEEN ?3 AND ?4";

    /**
     * The lowest id in an endpoint's queue. Only a Timer or an Error can have arrived before its first numbered
     * message.
     */
    private static final String EARLIEST = """
            (SELECT min(id) FROM message WHERE handle = endpoint.handle AND box = 0 AND sequence <= coalesce(
                (SELECT min(sequence) FROM message WHERE handle = endpoint.handle AND box = 0 AND sequence >= 0), 0))""";

    private static final String COUNT = "INSERT INTO tally (service, box, label, added, removed) SELECT 0, "
            + StoreStatistics.REMOVALS + ", %s ON CONFLICT DO UPDATE SET added = added + excluded.added";

    /** Returns the number of rows that it has changed. */
    private interface Action {
        int run(Sql sql, List<@Nullable Object> parameters) throws SQLException;
    }

    /** Steps run on the one writer, so each sees exactly what has been committed before it. */
    public enum Step {
        ADD_ENDPOINT(
                true,
                "INSERT INTO endpoint VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL)"),
        UPDATE_ENDPOINT(true, """
                UPDATE endpoint SET state = ?, next_send = ?, next_delivery = ?, next_receive = ?,
                    timer_at = ?, due_at = ?, blocked_at = ? WHERE handle = ?"""),
        // Sets only the counters, as SQLite rewrites the index entries of every column that is set, changed or not.
        ADVANCE_ENDPOINT(
                true, "UPDATE endpoint SET next_send = ?, next_delivery = ?, next_receive = ? WHERE handle = ?"),
        // A step of its own, so that an ordinary update leaves this column's index alone.
        REVIEW_ENDPOINT(false, "UPDATE endpoint SET reviewed_for = ?1 WHERE handle = ?2 AND reviewed_for != ?1"),
        DROP_ROWS_IF_EMPTY(TableStatements::dropIfEmpty),
        CANCEL_REMINDERS(Write::cancelReminders),
        MOVE_ENDPOINT(true, "UPDATE endpoint SET group_id = ? WHERE handle = ?"),
        REMOVE_ENDPOINT(true, "DELETE FROM endpoint WHERE handle = ?"),
        REMOVE_CHUNKS(false, dropChunksOf("handle = ?1")),
        REMOVE_MESSAGES(false, "DELETE FROM message WHERE handle = ?"),
        RETAIN_MESSAGES(false, "UPDATE message SET box = 2 WHERE " + SPAN),
        PUT_ROW(TableStatements::put),
        DELETE_ROW(TableStatements::delete),
        MOVE_PLAIN(
                true,
                "UPDATE message SET group_id = ?1, offered = CASE WHEN group_id = ?1 THEN offered ELSE box = 0 END WHERE handle = ?2"),
        REVIEW_PLAIN(true, "UPDATE message SET reviewed_for = ? WHERE handle = ?"),
        REMOVE_PLAIN(true, "DELETE FROM message WHERE handle = ?"),
        HIDE_GROUP(
                false,
                "UPDATE endpoint SET oldest = NULL, earliest = " + EARLIEST
                        + " WHERE group_id = ?1 AND oldest IS NOT NULL",
                "UPDATE message SET offered = 0 WHERE id IN (" + PlainQueries.IN_GROUP + " AND offered = 1)"),
        SHOW_GROUP(
                false,
                """
                UPDATE endpoint
                SET oldest = (SELECT id FROM message WHERE handle = endpoint.handle AND box = 0 ORDER BY sequence LIMIT 1)
                WHERE group_id = ?1""",
                "UPDATE message SET offered = box = 0, failures = 0 WHERE id IN (" + PlainQueries.IN_GROUP + ")"),
        FORGIVE_GROUP(false, """
                UPDATE message SET failures = 0
                WHERE handle IN (SELECT handle FROM endpoint WHERE group_id = ?) AND box = 0 AND failures > 0"""),
        COUNT_MESSAGES(
                false,
                COUNT.formatted("?5, count(*), 0 FROM message WHERE " + SPAN
                        + " AND kind = 'APPLICATION' HAVING count(*) > 0")),
        COUNT_REMOVAL(false, COUNT.formatted("?1, 1, 0 WHERE true")),
        TAKE_CHUNKS(false, dropChunksOf(SPAN)),
        TAKE_MESSAGES(false, "DELETE FROM message WHERE " + SPAN),
        FIND_OLDEST(false, """
                UPDATE endpoint SET oldest = (SELECT id FROM message WHERE handle = ?1 AND box = 0 ORDER BY sequence LIMIT 1),
                    earliest = CASE WHEN earliest IS NOT NULL THEN %s END
                WHERE handle = ?1""".formatted(EARLIEST)),
        NOTE_OVERTAKING(false, "UPDATE endpoint SET earliest = " + EARLIEST + " WHERE handle = ?"),
        PUT_MESSAGE(false, """
                INSERT INTO message (
                    id, handle, box, sequence, kind, type, validation, enqueued_at, size, large_body, envelope, body,
                    correlation_key, id_key, service, priority)
                SELECT %s, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, service, priority FROM endpoint
                WHERE handle = ?1 AND (?2 != 0 OR state != 'DISCONNECTED_OUTBOUND')""".formatted(Tallies.NEXT_ID)),
        POST_MESSAGE(true, """
        INSERT INTO message (
            id, handle, box, sequence, kind, type, validation, enqueued_at, size, large_body, envelope, body,
            correlation_key, id_key, service, origin, group_id, priority, deliver_at, expires_at, due_at, reviewed_for, offered)
        VALUES (%s, ?1, ?2, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?2 = 0)""".formatted(Tallies.NEXT_ID)),
        // No trigger sees a change of size, so the tally is corrected here.
        CORRECT_MESSAGE(
                false,
                """
                UPDATE tally SET bytes = tally.bytes + ?5 - m.size
                FROM (SELECT service, kind, size FROM message WHERE handle = ?1 AND box = 0 AND sequence = ?2) m
                WHERE tally.service = min(m.service, %d) AND tally.box = 0 AND tally.label = m.kind""".formatted(Mailbox.FIRST_ID),
                "UPDATE message SET large_body = ?3, body = ?4, size = ?5 WHERE handle = ?1 AND box = 0 AND sequence = ?2"),
        NOTE_ARRIVAL(false, """
                UPDATE endpoint SET oldest = (SELECT id FROM message WHERE handle = ?1 AND box = 0 ORDER BY sequence LIMIT 1)
                WHERE handle = ?1 AND oldest IS NULL"""),
        DROP_BODY_IF_UNUSED(
                false,
                "DELETE FROM chunk WHERE body = ?1 AND NOT EXISTS (SELECT 1 FROM message WHERE large_body = ?1)");

        private final boolean oneRow;

        @SuppressWarnings("ImmutableEnumChecker") // The action holds no state.
        private final Action action;

        Step(Action action) {
            oneRow = false;
            this.action = action;
        }

        /** Each of the statements gets all the parameters. */
        Step(boolean oneRow, String... statements) {
            this.oneRow = oneRow;
            action = (sql, parameters) -> {
                int rows = 0;
                for (String statement : statements) {
                    rows += sql.update(statement, parameters.toArray());
                }
                return rows;
            };
        }

        public Write with(@Nullable Object... parameters) {
            return new Write(this, Arrays.asList(parameters));
        }
    }

    /** The parameter that is an id. In a branch that was read from the file, it is bytes. */
    public UUID idAt(int place) {
        return parameters.get(place) instanceof byte[] bytes
                ? Sql.uuid(bytes)
                : (UUID) requireNonNull(parameters.get(place));
    }

    public static int runAll(Sql sql, List<Write> writes) throws SQLException {
        for (Write write : writes) {
            int rows = write.step.action.run(sql, write.parameters);
            if (write.step.oneRow && rows != 1) {
                throw new SQLException("Bug: " + write.step + " changed " + rows + " rows instead of one");
            }
            if (write.step == Step.PUT_MESSAGE
                    && rows == 0
                    && MessageKind.APPLICATION.name().equals(write.parameters.get(3))) {
                // The message's endpoint was ended while this transaction ran.
                runAll(sql, List.of(Step.COUNT_REMOVAL.with(Removal.ENDED.name())));
            }
        }
        return writes.size();
    }

    /** What a rollback has to run: it drops the large bodies that were staged for these writes. */
    public static List<Write> cleanUp(List<Write> writes) {
        return writes.stream()
                .filter(write -> write.step == Step.DROP_BODY_IF_UNUSED)
                .toList();
    }

    /** Most groups have no reminder, and cost only the first query. */
    private static int cancelReminders(Sql sql, List<@Nullable Object> group) throws SQLException {
        String reminders = "FROM message INDEXED BY reminder_in_group WHERE kind = 'REMINDER' AND group_id = ?1";
        String due = "SELECT 1 WHERE CASE WHEN EXISTS (SELECT 1 " + reminders
                + ") THEN NOT EXISTS (SELECT 1 FROM endpoint WHERE group_id = ?1 AND state NOT IN ('DISCONNECTED_OUTBOUND', 'CLOSED')) END";
        if (sql.first(row -> true, due, group.get(0)).isEmpty()) {
            return 0;
        }
        sql.update(COUNT.formatted("'" + Removal.CANCELLED + "', count(*), 0 " + reminders), group.get(0));
        sql.update(dropChunksOf("kind = 'REMINDER' AND group_id = ?1"), group.get(0));
        return sql.update("DELETE " + reminders, group.get(0));
    }

    /** Deletes the staged bodies of the messages that meet the condition, except those that another message shares. */
    private static String dropChunksOf(String condition) {
        return """
        DELETE FROM chunk WHERE body IN (
            SELECT large_body FROM message going WHERE %1$s AND large_body IS NOT NULL
                AND NOT EXISTS (SELECT 1 FROM message WHERE large_body = going.large_body AND NOT (%1$s)))""".formatted(condition);
    }
}
