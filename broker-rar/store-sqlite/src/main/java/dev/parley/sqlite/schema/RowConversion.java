package dev.parley.sqlite.schema;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.model.Content;
import dev.parley.engine.model.Note;
import dev.parley.engine.store.BranchId;
import dev.parley.engine.upgrade.Conversion;
import dev.parley.engine.upgrade.Progress;
import dev.parley.sqlite.connection.Sql;
import dev.parley.sqlite.statement.BranchWork;
import dev.parley.sqlite.statement.LargeBodies;
import dev.parley.sqlite.statement.Write;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Converts the envelope of every stored message, also in prepared branches, within the caller's transaction. */
record RowConversion(Sql sql, Conversion conversion) {

    // Places among the parameters of Write.Step.PUT_MESSAGE.
    private static final int SIZE = 7;
    private static final int LARGE_BODY = 8;
    private static final int ENVELOPE = 9;
    private static final int BODY = 10;

    // Places among those of PUT_NOTE.
    private static final int NOTE_KIND = 1;
    private static final int NOTE_ENVELOPE = 3;
    private static final int NOTE_BODY = 4;

    private record Row(long id, Content stored) {}

    void run(Consumer<String> report) throws SQLException {
        Progress progress = new Progress(sql.number("SELECT count(*) FROM message"), report);
        for (Optional<Row> next = messageAfter(0);
                next.isPresent();
                next = messageAfter(next.get().id())) {
            byte[] envelope = conversion.ofMessage(next.get().stored());
            if (!Arrays.equals(envelope, next.get().stored().envelope())) {
                sql.update(
                        "UPDATE message SET envelope = ?1, size = size - length(envelope) + length(?1) WHERE id = ?2",
                        envelope,
                        next.get().id());
            }
            progress.add(1);
        }
        for (long id : sql.list(row -> row.getLong(1), "SELECT rowid FROM note WHERE kind = 'SKIPPED'")) {
            Content stored = sql.first(
                            row -> new Content(row.getBytes(1), row.getBytes(2)),
                            "SELECT body, envelope FROM note WHERE rowid = ?",
                            id)
                    .orElseThrow();
            sql.update("UPDATE note SET envelope = ? WHERE rowid = ?", conversion.ofSkipped(stored), id);
        }
        for (long id : sql.list(row -> row.getLong(1), "SELECT id FROM branch")) {
            convertBranch(id);
        }
    }

    private Optional<Row> messageAfter(long id) throws SQLException {
        return sql.first(
                row -> new Row(
                        row.getLong(1), content(row.getLong(2), row.getObject(3), row.getBytes(4), row.getBytes(5))),
                "SELECT id, size, large_body, envelope, body FROM message WHERE id > ? ORDER BY id LIMIT 1",
                id);
    }

    private void convertBranch(long id) throws SQLException {
        BranchWork work = sql.first(
                        row -> BranchWork.decode(
                                new BranchId(row.getInt(1), row.getString(2), row.getString(3)), row.getBytes(4)),
                        "SELECT format_id, global, qualifier, work FROM branch WHERE id = ?",
                        id)
                .orElseThrow();
        List<Write> writes = new ArrayList<>();
        for (Write write : work.writes()) {
            writes.add(convert(write));
        }
        sql.update("UPDATE branch SET work = ? WHERE id = ?", new BranchWork(work.groups(), writes).encode(), id);
    }

    private Write convert(Write write) throws SQLException {
        List<@Nullable Object> values = new ArrayList<>(write.parameters());
        if (write.step() == Write.Step.PUT_MESSAGE) {
            Content stored = content(
                    ((Number) requireNonNull(values.get(SIZE))).longValue(),
                    values.get(LARGE_BODY),
                    bytes(values, ENVELOPE),
                    (byte[]) values.get(BODY));
            byte[] envelope = conversion.ofMessage(stored);
            values.set(ENVELOPE, envelope);
            values.set(SIZE, new Content(stored.body(), envelope).size());
        } else if (write.step() == Write.Step.PUT_NOTE
                && Note.Kind.SKIPPED.name().equals(values.get(NOTE_KIND))) {
            values.set(
                    NOTE_ENVELOPE,
                    conversion.ofSkipped(new Content(bytes(values, NOTE_BODY), bytes(values, NOTE_ENVELOPE))));
        }
        return new Write(write.step(), values);
    }

    /** The size is that of body and envelope together. */
    private Content content(long size, @Nullable Object largeBody, byte[] envelope, byte @Nullable [] small)
            throws SQLException {
        byte[] body = largeBody instanceof Number id
                ? LargeBodies.read(sql, id.longValue(), Math.toIntExact(size - envelope.length))
                : requireNonNull(small);
        return new Content(body, envelope);
    }

    private static byte[] bytes(List<@Nullable Object> values, int place) {
        return (byte[]) requireNonNull(values.get(place));
    }
}
