package dev.parley.postgres.statement;

import dev.parley.engine.model.Content;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.store.Budget;
import dev.parley.postgres.connection.Sql;
import dev.parley.postgres.script.Scripts;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import java.util.UUID;

/**
 * Reads rows that have a body. The driver holds a whole row, in which a body doubles as hexadecimal text. So a query
 * gives null for a large body, which is then fetched in slices. The result is empty if its row has gone meanwhile.
 */
public final class Bodies {

    /** Reads the messages of one query in order, and leaves in the store the bodies that its budget does not load. */
    public static final class WithinBudget {
        private final Budget budget;
        private long bytes;

        public WithinBudget(Budget budget) {
            this.budget = budget;
        }

        public Optional<Message> next(Sql sql, ResultSet row, UUID handle, MessageBox box) throws SQLException {
            byte[] envelope = row.getBytes("envelope");
            Content unloaded = Content.unloaded(row.getInt("body_size"), envelope);
            boolean loads = budget.loads(bytes, unloaded.size());
            bytes += unloaded.size();
            return loads ? message(sql, row, handle, box) : Optional.of(Rows.message(row, unloaded));
        }
    }

    /** Slices grow with the body, as PostgreSQL unpacks a compressed value from its start for each. */
    private static final int MOST_SLICES = 64;

    private record Slice(ByteBuffer bytes, int wholeSize) {}

    private Bodies() {}

    /** An SQL expression that gives the body, or null if that is too large for one row. */
    public static String orNull(String body) {
        return "CASE WHEN octet_length(" + body + ") <= " + Scripts.SLICE + " THEN " + body + " END";
    }

    public static Optional<Message> message(Sql sql, ResultSet row, UUID handle, MessageBox box) throws SQLException {
        Optional<Content> content = ofMessage(sql, row, handle, box);
        return content.isEmpty() ? Optional.empty() : Optional.of(Rows.message(row, content.get()));
    }

    public static Optional<Content> ofMessage(Sql sql, ResultSet row, UUID handle, MessageBox box) throws SQLException {
        String place = "parley.message WHERE handle = ? AND box = ? AND sequence = ?";
        return content(sql, row, place, handle, box.code(), row.getLong("sequence"));
    }

    /** {@code place} is the table and the condition that finds the row by this key. */
    public static Optional<Content> content(Sql sql, ResultSet row, String place, Object... key) throws SQLException {
        byte[] envelope = row.getBytes("envelope");
        byte[] given = row.getBytes("body");
        return (given != null ? Optional.of(given) : fetch(sql, "body", place, key))
                .map(body -> new Content(body, envelope));
    }

    /** A large body is never rewritten, so the slices agree though each has its own snapshot. */
    public static Optional<byte[]> fetch(Sql sql, String column, String place, Object... key) throws SQLException {
        byte[] body = new byte[0];
        int at = 0;
        do {
            int length = Math.max(Scripts.SLICE, body.length / MOST_SLICES);
            String query = "SELECT substring(%1$s FROM %2$s FOR %3$s), octet_length(%1$s) FROM %4$s"
                    .formatted(column, at + 1, length, place);
            Slice slice = sql.first(row -> new Slice(ByteBuffer.wrap(row.getBytes(1)), row.getInt(2)), query, key)
                    .orElse(null);
            if (slice == null) {
                return Optional.empty();
            }
            body = at == 0 ? new byte[slice.wholeSize()] : body;
            slice.bytes().get(body, at, slice.bytes().remaining());
            at += length;
        } while (at < body.length);
        return Optional.of(body);
    }
}
