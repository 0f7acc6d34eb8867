package dev.parley.postgres.schema;

import static dev.parley.postgres.connection.Sql.Column.bytes;
import static dev.parley.postgres.connection.Sql.Column.ints;
import static dev.parley.postgres.connection.Sql.Column.longs;
import static dev.parley.postgres.connection.Sql.Column.uuids;
import static java.util.Objects.requireNonNullElse;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.message.HeaderKeys;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Span;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.table.Row;
import dev.parley.engine.table.RowChange;
import dev.parley.engine.upgrade.Format1;
import dev.parley.engine.upgrade.Format1Mailboxes;
import dev.parley.engine.upgrade.MigrationProgress;
import dev.parley.postgres.connection.Sql;
import dev.parley.postgres.statement.Bodies;
import dev.parley.postgres.statement.Calls;
import dev.parley.postgres.statement.Rows;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** Converts the rows of format 1 that SQL alone cannot, a page at a time, within the caller's transaction. */
record RowConversion(Sql sql) {

    /** At most 500 messages, and about 4 MiB of their bodies. */
    private static final String PAGE = """
            SELECT handle, box, sequence, envelope, %s AS body FROM (
                SELECT *, sum(octet_length(body)) OVER (ORDER BY handle, box, sequence) - octet_length(body) AS bytes_before
                FROM (
                    SELECT handle, box, sequence, envelope, body FROM parley.message
                    WHERE (handle, box, sequence) > (?, ?, ?) ORDER BY handle, box, sequence LIMIT 500) next) page
            WHERE bytes_before < 4 << 20 ORDER BY handle, box, sequence""".formatted(Bodies.orNull("body"));

    private static final String UPDATE = """
            UPDATE parley.message m SET envelope = c.envelope, correlation_key = c.correlation_key, id_key = c.id_key
            FROM unnest(?, ?, ?, ?, ?, ?) c(handle, box, sequence, envelope, correlation_key, id_key)
            WHERE (m.handle, m.box, m.sequence) = (c.handle, c.box, c.sequence)""";

    /** At most 500 notes, and about 4 MiB of their bodies. */
    private static final String NOTES = """
        SELECT id, kind, envelope, %s AS body, (SELECT blocked_at FROM parley.endpoint WHERE handle = page.id) AS blocked_at
        FROM (
            SELECT *, sum(octet_length(body)) OVER (ORDER BY id, kind) - octet_length(body) AS bytes_before
            FROM (SELECT * FROM parley.note WHERE (id, kind) > (?, ?) ORDER BY id, kind LIMIT 500) next) page
        WHERE bytes_before < 4 << 20 ORDER BY id, kind""".formatted(Bodies.orNull("body"));

    /** If the user may not drop the table, it is only emptied. */
    private static final String DROP_NOTES = """
        DO $$ BEGIN
            DROP TABLE parley.note;
        EXCEPTION WHEN insufficient_privilege OR dependent_objects_still_exist THEN
            DELETE FROM parley.note;
        END $$""";

    private record Note(UUID id, String kind, Optional<Row> row) {}

    private record Stored(UUID handle, int box, long sequence, Content stored) {}

    private record Changed(Stored row, Content converted, HeaderKeys keys) {}

    void run(Consumer<String> report) throws SQLException {
        MigrationProgress progress = new MigrationProgress(
                sql.first(row -> row.getLong(1), "SELECT count(*) FROM parley.message")
                        .orElseThrow(),
                report);
        // The statistics may be from when the table was empty.
        sql.run("SET LOCAL enable_seqscan = off; SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off;"
                + " SET LOCAL jit = off");
        List<Stored> page = after(new Stored(StoreViews.FIRST, -1, 0, Content.EMPTY));
        while (!page.isEmpty()) {
            convert(page);
            progress.add(page.size());
            page = after(page.get(page.size() - 1));
        }
        sql.run("SELECT parley.count_bytes()");
        moveNotes();
        moveCloseMarkers();
        moveMailboxes();
    }

    private List<Stored> after(Stored last) throws SQLException {
        return sql.list(this::read, PAGE, last.handle(), last.box(), last.sequence());
    }

    private Stored read(ResultSet row) throws SQLException {
        UUID handle = Rows.uuid(row, "handle");
        MessageBox box = MessageBox.of(row.getInt("box"));
        return new Stored(
                handle,
                box.code(),
                row.getLong("sequence"),
                Bodies.ofMessage(sql, row, handle, box).orElseThrow());
    }

    private void convert(List<Stored> page) throws SQLException {
        List<Changed> changed = page.stream()
                .map(row -> new Changed(
                        row,
                        new Content(row.stored().body(), Format1.envelopeOf(row.stored())),
                        HeaderKeys.of(MessageBox.of(row.box()), row.handle(), row.sequence(), row.stored())))
                .filter(each -> !each.keys().equals(HeaderKeys.NONE)
                        || !Arrays.equals(
                                each.converted().envelope(), each.row().stored().envelope()))
                .toList();
        if (!changed.isEmpty()) {
            sql.run(
                    UPDATE,
                    uuids(changed, each -> each.row().handle()),
                    ints(changed, each -> each.row().box()),
                    longs(changed, each -> each.row().sequence()),
                    bytes(changed, each -> each.converted().envelope()),
                    longs(changed, each -> each.keys().correlation()),
                    longs(changed, each -> each.keys().id()));
        }
    }

    private void moveNotes() throws SQLException {
        List<Note> page = sql.list(this::note, NOTES, StoreViews.FIRST, "");
        while (!page.isEmpty()) {
            put(page.stream().flatMap(note -> note.row().stream()).toList());
            Note last = page.get(page.size() - 1);
            page = sql.list(this::note, NOTES, last.id(), last.kind());
        }
        sql.run(
                "UPDATE parley.endpoint SET blocked_at = ? WHERE blocked_at >= ? AND blocked_at < 9223372036854775807",
                ConversationEndpoint.NEVER,
                Format1.RETRY_KEYS);
        sql.run(DROP_NOTES);
    }

    private Note note(ResultSet row) throws SQLException {
        UUID id = Rows.uuid(row, "id");
        String kind = row.getString("kind");
        Content content = Bodies.content(sql, row, "parley.note WHERE id = ? AND kind = ?", id, kind)
                .orElseThrow();
        return new Note(
                id,
                kind,
                Format1.rowOf(
                        kind,
                        id,
                        content,
                        requireNonNullElse(row.getObject("blocked_at", Long.class), ConversationEndpoint.NEVER)));
    }

    private void moveCloseMarkers() throws SQLException {
        List<Row> markers = sql.list(
                row -> Format1.closeMarker(Rows.uuid(row, "handle"), row.getString("type")),
                """
        SELECT m.handle, m.type FROM parley.endpoint e JOIN parley.message m USING (handle)
        WHERE e.service = ? AND m.box = 0 AND m.sequence = ?""",
                Catalog.REMOTE_SERVICE_ID,
                Message.TIMER);
        Changes changes = new Changes();
        for (Row marker : markers) {
            changes.taken().add(new Span(MessageBox.QUEUE, marker.id(), Message.TIMER, Message.TIMER));
            changes.rows().add(RowChange.put(marker));
        }
        new Calls(sql, Map.of()).forAll(changes, List.of()).send();
    }

    private void moveMailboxes() throws SQLException {
        Format1Mailboxes old = sql.first(
                        row -> new Format1Mailboxes(row.getString(1)), "SELECT catalog FROM parley.broker")
                .orElseThrow();
        put(old.rows());
        sql.run("UPDATE parley.broker SET catalog = ?, mailbox_version = mailbox_version + 1", old.definitions());
    }

    private void put(List<Row> rows) throws SQLException {
        new Calls(sql, Map.of())
                .forRows(rows.stream().map(RowChange::put).toList())
                .send();
    }
}
