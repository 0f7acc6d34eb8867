package dev.parley.sqlite.statement;

import static dev.parley.sqlite.statement.LargeBodies.CHUNK_SIZE;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides which of one commit's bodies become {@link LargeBodies}. A body that several messages have is staged once. */
final class StagedBodies {

    /** A prepared branch is encoded in the heap as one record, so it stages smaller bodies too once it has this much. */
    private static final long MOST_IN_BRANCH = 4 << 20;

    private static final int SMALLEST_STAGED = 1 << 10;

    private final LargeBodies store;
    private final boolean prepares;
    private final List<Long> ids = new ArrayList<>(0);
    private final IdentityHashMap<byte[], Long> staged = new IdentityHashMap<>(0);
    private final List<LargeBodies.Chunk> pending = new ArrayList<>(0);
    private long pendingBytes;
    private long bytesInRows;

    StagedBodies(LargeBodies store, boolean prepares) {
        this.store = store;
        this.prepares = prepares;
    }

    /** The id under which the body is staged; null if it goes into its message's row. */
    @Nullable
    Long idOf(byte[] body) {
        boolean fitsRow =
                (prepares && bytesInRows > MOST_IN_BRANCH) ? body.length < SMALLEST_STAGED : body.length <= CHUNK_SIZE;
        if (fitsRow) {
            bytesInRows += body.length;
            return null;
        }
        return staged.computeIfAbsent(body, this::stage);
    }

    /** The bodies that have been staged, wholly or in part. */
    List<Long> ids() {
        return ids;
    }

    /** Stores the chunks that wait for more. Call before the commit. */
    void flush() {
        if (!pending.isEmpty()) {
            store.stage(List.copyOf(pending));
            pending.clear();
            pendingBytes = 0;
        }
    }

    private long stage(byte[] body) {
        long id = store.newId();
        ids.add(id);
        for (int offset = 0; offset < body.length; offset += Math.min(CHUNK_SIZE, body.length - offset)) {
            byte[] bytes = Arrays.copyOfRange(body, offset, offset + Math.min(CHUNK_SIZE, body.length - offset));
            pending.add(new LargeBodies.Chunk(id, offset / CHUNK_SIZE, bytes));
            pendingBytes += bytes.length;
            if (pendingBytes >= CHUNK_SIZE) {
                flush();
            }
        }
        return id;
    }
}
