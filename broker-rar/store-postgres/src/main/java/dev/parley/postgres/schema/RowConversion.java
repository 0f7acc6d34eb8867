package dev.parley.postgres.schema;

import static dev.parley.postgres.connection.Sql.Column.bytes;
import static dev.parley.postgres.connection.Sql.Column.ints;
import static dev.parley.postgres.connection.Sql.Column.longs;
import static dev.parley.postgres.connection.Sql.Column.uuids;

import dev.parley.engine.model.Content;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Note;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.upgrade.Conversion;
import dev.parley.engine.upgrade.Progress;
import dev.parley.postgres.connection.Sql;
import dev.parley.postgres.statement.Bodies;
import dev.parley.postgres.statement.Rows;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/** Converts the envelope of every stored message, a page at a time, within the caller's transaction. */
record RowConversion(Sql sql, Conversion conversion) {

    /** At most 500 messages, and about 4 MiB of their bodies. */
    private static final String PAGE = """
            SELECT handle, box, sequence, envelope, %s AS body FROM (
                SELECT *, sum(octet_length(body)) OVER (ORDER BY handle, box, sequence) - octet_length(body) AS bytes_before
                FROM (
                    SELECT handle, box, sequence, envelope, body FROM parley.message
                    WHERE (handle, box, sequence) > (?, ?, ?) ORDER BY handle, box, sequence LIMIT 500) next) page
            WHERE bytes_before < 4 << 20 ORDER BY handle, box, sequence""".formatted(Bodies.orNull("body"));

    private static final String UPDATE = """
            UPDATE parley.message m SET envelope = c.envelope FROM unnest(?, ?, ?, ?) c(handle, box, sequence, envelope)
            WHERE (m.handle, m.box, m.sequence) = (c.handle, c.box, c.sequence)""";

    private record Row(UUID handle, int box, long sequence, Content stored) {}

    private record Changed(Row row, Content converted) {}

    void run(Consumer<String> report) throws SQLException {
        Progress progress = new Progress(
                sql.first(row -> row.getLong(1), "SELECT count(*) FROM parley.message")
                        .orElseThrow(),
                report);
        // The statistics may be from when the table was empty.
        sql.run("SET LOCAL enable_seqscan = off; SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off;"
                + " SET LOCAL jit = off");
        List<Row> page = after(new Row(StoreViews.FIRST, -1, 0, Content.EMPTY));
        while (!page.isEmpty()) {
            convert(page);
            progress.add(page.size());
            page = after(page.get(page.size() - 1));
        }
        for (UUID id : sql.list(row -> Rows.uuid(row, "id"), "SELECT id FROM parley.note WHERE kind = 'SKIPPED'")) {
            Content stored = Bodies.note(sql, Note.Kind.SKIPPED, id).orElseThrow();
            sql.run(
                    "UPDATE parley.note SET envelope = ? WHERE kind = 'SKIPPED' AND id = ?",
                    conversion.ofSkipped(stored),
                    id);
        }
    }

    private List<Row> after(Row last) throws SQLException {
        return sql.list(this::read, PAGE, last.handle(), last.box(), last.sequence());
    }

    private Row read(ResultSet row) throws SQLException {
        UUID handle = Rows.uuid(row, "handle");
        MessageBox box = MessageBox.of(row.getInt("box"));
        return new Row(
                handle,
                box.code(),
                row.getLong("sequence"),
                Bodies.ofMessage(sql, row, handle, box).orElseThrow());
    }

    private void convert(List<Row> page) throws SQLException {
        List<Changed> changed = page.stream()
                .map(row -> new Changed(row, new Content(row.stored().body(), conversion.ofMessage(row.stored()))))
                .filter(each -> !Arrays.equals(
                        each.converted().envelope(), each.row().stored().envelope()))
                .toList();
        if (!changed.isEmpty()) {
            sql.run(
                    UPDATE,
                    uuids(changed, each -> each.row().handle()),
                    ints(changed, each -> each.row().box()),
                    longs(changed, each -> each.row().sequence()),
                    bytes(changed, each -> each.converted().envelope()));
        }
    }
}
