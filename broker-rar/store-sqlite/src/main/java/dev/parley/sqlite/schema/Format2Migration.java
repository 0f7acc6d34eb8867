package dev.parley.sqlite.schema;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.message.HeaderKeys;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.table.CloseMarkerRow;
import dev.parley.engine.table.Row;
import dev.parley.engine.table.RowChange;
import dev.parley.engine.upgrade.Format1;
import dev.parley.engine.upgrade.Format1Mailboxes;
import dev.parley.engine.upgrade.MigrationProgress;
import dev.parley.sqlite.connection.Sql;
import dev.parley.sqlite.statement.LargeBodies;
import dev.parley.sqlite.statement.TableStatements;
import dev.parley.sqlite.statement.Tallies;
import dev.parley.sqlite.statement.Write;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** Brings the tables and rows of format 1 to format 2. */
record Format2Migration(Sql sql) {

    /** The objects of format 1 that are not in tables-1.sql, apart from the triggers. */
    static final List<String> REPLACED = List.of(
            "table message",
            "table note",
            "index stand_in",
            "index note_kind",
            "index message_key",
            "index message_aside",
            "index message_large_body");

    private static final int MOVED_AT_ONCE = 1000;

    /** Format 1 gave a plain message an endpoint with no far handle. */
    private static final String MOVE_MESSAGES = """
        INSERT INTO message
        SELECT m.id, m.handle, m.box, m.sequence, m.service, m.kind, m.type, m.validation, m.enqueued_at, m.failures,
            m.failed_at, 0, e.far_service, e.group_id, (SELECT priority FROM endpoint WHERE handle = m.handle),
                e.timer_at, e.expires_at, e.due_at, e.reviewed_for,
            CASE WHEN e.handle IS NOT NULL THEN e.oldest IS NOT NULL END, NULL, NULL,
                m.size, m.large_body, m.failure, m.envelope, m.body
        FROM old_message m LEFT JOIN endpoint e ON e.handle = m.handle AND e.far_handle = zeroblob(16)
        ORDER BY m.id LIMIT ?""";

    /** No id that format 1 has given out exceeds the number of messages that were ever added. */
    private static final String HIGHEST_ID = """
            SELECT max((SELECT coalesce(sum(added), 0) FROM tally WHERE box >= 0),
                (SELECT coalesce(max(id), 0) FROM old_message))""";

    private record Stored(long id, Content content, HeaderKeys keys) {}

    private record Note(String kind, UUID id, Content content) {}

    void run(Consumer<String> progress) throws SQLException {
        // The tallies have counted these rows already, so no trigger may see them move.
        for (String trigger :
                sql.list(row -> row.getString(1), "SELECT name FROM sqlite_schema WHERE type = 'trigger'")) {
            sql.execute("DROP TRIGGER \"" + trigger + "\"");
        }
        rebuildTables();
        for (String trigger : Tallies.triggers().toList()) {
            sql.execute(trigger);
        }
        convertEnvelopes(new MigrationProgress(sql.number("SELECT count(*) FROM message"), progress));
        new Format1Branches(sql).convert();
        moveNotes();
        moveCloseMarkers();
        moveMailboxes();
        Tallies.countBytes(sql);
        sql.update("UPDATE endpoint SET blocked_at = NULL WHERE blocked_at >= ?", Format1.RETRY_KEYS);
    }

    /** What format 1 had in {@code blocked_at} for this endpoint, if there is one. */
    static long blockedAt(Sql sql, UUID handle) throws SQLException {
        return sql.first(
                        row -> row.getLong(1),
                        "SELECT blocked_at FROM endpoint WHERE handle = ? AND blocked_at IS NOT NULL",
                        handle)
                .orElse(ConversationEndpoint.NEVER);
    }

    private void rebuildTables() throws SQLException {
        for (String object : REPLACED) {
            if (object.startsWith("index ")) {
                sql.execute("DROP " + object);
            }
        }
        sql.execute("ALTER TABLE message RENAME TO old_message");
        for (String statement : Schema.statementsOf("tables-2.sql")) {
            sql.execute(statement);
        }
        Tallies.reserveIds(sql, sql.first(row -> row.getLong(1), HIGHEST_ID).orElseThrow());
        // In batches, so that the new table takes the pages that the old one frees.
        while (sql.update(MOVE_MESSAGES, MOVED_AT_ONCE) > 0) {
            sql.update("DELETE FROM old_message WHERE id <= (SELECT max(id) FROM message)");
        }
        sql.execute("DROP TABLE old_message");
        sql.execute("DELETE FROM endpoint WHERE far_handle = zeroblob(16)");
    }

    private void convertEnvelopes(MigrationProgress progress) throws SQLException {
        for (Optional<Stored> next = messageAfter(0);
                next.isPresent();
                next = messageAfter(next.get().id())) {
            byte[] envelope = Format1.envelopeOf(next.get().content());
            HeaderKeys keys = next.get().keys();
            if (!Arrays.equals(envelope, next.get().content().envelope()) || !keys.equals(HeaderKeys.NONE)) {
                sql.update(
                        "UPDATE message SET envelope = ?1, size = size - length(envelope) + length(?1), correlation_key = ?3, id_key = ?4 WHERE id = ?2",
                        envelope,
                        next.get().id(),
                        keys.correlation(),
                        keys.id());
            }
            progress.add(1);
        }
    }

    private Optional<Stored> messageAfter(long id) throws SQLException {
        return sql.first(
                row -> {
                    Content content = LargeBodies.content(
                            sql, row.getLong(2), row.getObject(3), row.getBytes(4), row.getBytes(5));
                    return new Stored(
                            row.getLong(1),
                            content,
                            HeaderKeys.of(MessageBox.of(row.getInt(6)), Sql.uuid(row, 7), row.getLong(8), content));
                },
                "SELECT id, size, large_body, envelope, body, box, handle, sequence FROM message WHERE id > ? ORDER BY id LIMIT 1",
                id);
    }

    private void moveNotes() throws SQLException {
        for (Optional<Note> next = takeNote(); next.isPresent(); next = takeNote()) {
            Note note = next.get();
            Optional<Row> row = Format1.rowOf(note.kind(), note.id(), note.content(), blockedAt(sql, note.id()));
            if (row.isPresent()) {
                put(row.get());
            }
        }
        sql.execute("DROP TABLE note");
    }

    private Optional<Note> takeNote() throws SQLException {
        return sql
                .list(
                        row -> new Note(
                                row.getString(1), Sql.uuid(row, 2), new Content(row.getBytes(3), row.getBytes(4))),
                        "DELETE FROM note WHERE rowid = (SELECT min(rowid) FROM note) RETURNING kind, id, body, envelope")
                .stream()
                .findFirst();
    }

    private void moveCloseMarkers() throws SQLException {
        List<CloseMarkerRow> markers = sql.list(
                row -> Format1.closeMarker(Sql.uuid(row, 1), row.getString(2)),
                "DELETE FROM message WHERE service = ? AND box = 0 AND sequence = ? RETURNING handle, type",
                Catalog.REMOTE_SERVICE_ID,
                Message.TIMER);
        for (CloseMarkerRow marker : markers) {
            put(marker);
            // The marker may have been the head of the queue, so the head is found again, unless the queue is hidden.
            if (sql.first(row -> true, "SELECT 1 FROM endpoint WHERE handle = ? AND oldest IS NOT NULL", marker.id())
                    .isPresent()) {
                Write.runAll(sql, List.of(Write.Step.FIND_OLDEST.with(marker.id())));
            }
            sql.update(
                    "UPDATE endpoint SET earliest = (SELECT min(id) FROM message WHERE handle = ?1 AND box = 0) WHERE handle = ?1 AND earliest IS NOT NULL",
                    marker.id());
        }
    }

    private void moveMailboxes() throws SQLException {
        Format1Mailboxes old = sql.first(row -> new Format1Mailboxes(row.getString(1)), "SELECT catalog FROM broker")
                .orElseThrow();
        for (Row row : old.rows()) {
            put(row);
        }
        sql.update("UPDATE broker SET catalog = ?", old.definitions());
    }

    private void put(Row row) throws SQLException {
        Write.runAll(sql, List.of(TableStatements.writeOf(RowChange.put(row))));
    }
}
