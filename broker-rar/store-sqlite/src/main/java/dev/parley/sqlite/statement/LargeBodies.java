package dev.parley.sqlite.statement;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.model.Content;
import dev.parley.sqlite.connection.Faults;
import dev.parley.sqlite.connection.GroupCommit;
import dev.parley.sqlite.connection.Sql;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Bodies too large to write in one go. They are staged in chunks before their commit, each chunk taking its turn with
 * other transactions, so that small messages are not held up. Thread-safe.
 */
public final class LargeBodies {

    static final int CHUNK_SIZE = 256 << 10;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Chunk(long body, int part, byte[] bytes) {}

    private final GroupCommit writer;
    private final AtomicLong lastId = new AtomicLong();

    public LargeBodies(GroupCommit writer) {
        this.writer = writer;
    }

    /** Drops what a crash left staged, except the bodies that prepared branches still need. */
    public void recover(Sql sql, Set<Long> prepared) throws SQLException {
        lastId.set(sql.first(row -> row.getLong(1), "SELECT coalesce(max(body), 0) FROM chunk")
                .orElseThrow());
        List<Long> unused = sql.list(
                row -> row.getLong(1),
                "SELECT body FROM chunk WHERE part = 0 AND NOT EXISTS (SELECT 1 FROM message WHERE large_body = chunk.body)");
        for (long body : unused) {
            if (!prepared.contains(body)) {
                sql.update("DELETE FROM chunk WHERE body = ?", body);
            }
        }
    }

    long newId() {
        return lastId.incrementAndGet();
    }

    /** Stores these chunks in one turn of the writer. */
    void stage(List<Chunk> chunks) {
        writer.writeOrFail(sql -> {
            for (Chunk chunk : chunks) {
                sql.update("INSERT INTO chunk VALUES (?, ?, ?)", chunk.body(), chunk.part(), chunk.bytes());
            }
            return chunks.size();
        });
    }

    /** A message's content from its columns. The size is that of body and envelope together. */
    public static Content content(
            Sql sql, long size, @Nullable Object largeBody, byte[] envelope, byte @Nullable [] small)
            throws SQLException {
        return new Content(
                largeBody instanceof Number id
                        ? read(sql, id.longValue(), Math.toIntExact(size - envelope.length))
                        : requireNonNull(small),
                envelope);
    }

    static byte[] read(Sql sql, long id, int length) throws SQLException {
        ByteBuffer body = ByteBuffer.allocate(length);
        try (ResultSet rows = sql.query("SELECT bytes FROM chunk WHERE body = ? ORDER BY part", id)) {
            while (rows.next()) {
                body.put(rows.getBytes(1));
            }
        }
        if (body.hasRemaining()) {
            throw Faults.damage(
                    "large body " + id + " lacks " + body.remaining() + " of its " + length + " bytes", null);
        }
        return body.array();
    }
}
