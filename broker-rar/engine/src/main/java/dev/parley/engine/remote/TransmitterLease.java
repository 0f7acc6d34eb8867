package dev.parley.engine.remote;

import dev.parley.engine.Engine;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Fields;
import dev.parley.engine.model.Note;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.StoreTime;
import dev.parley.engine.store.StoreTransaction;
import java.util.UUID;

/**
 * Lets one node at a time transmit. It only saves effort: while two believe that they hold it, the far broker drops the
 * duplicates.
 */
final class TransmitterLease {
    private static final UUID ID = new UUID(0, 1);

    private final Engine engine;
    private final UUID node;
    private boolean held;
    private long checkedAt;

    TransmitterLease(Engine engine) {
        this.engine = engine;
        node = engine.mailboxes().node();
    }

    boolean isHeld() {
        long now = engine.now();
        long term = engine.limits().pace().leaseTime();
        if (engine.store().servesSeveralNodes() && Math.abs(now - checkedAt) >= term / 4) {
            held = write(term);
            checkedAt = now;
        }
        return held || !engine.store().servesSeveralNodes();
    }

    /** Lets another node take over at once. */
    void release() {
        if (held) {
            held = false;
            write(0);
        }
    }

    /** Holds it for this long, or with 0 gives it up. Nodes' clocks may differ, so the time is the store's. */
    private boolean write(long term) {
        long now = engine.store().time().map(StoreTime::now).orElseGet(engine::now);
        Content lease = term == 0 ? null : Fields.encode(new byte[0], now + term, node);
        StoreTransaction store = engine.store().begin();
        try {
            boolean taken = store.note(Note.Kind.LEASE, ID)
                    .map(Fields::new)
                    .filter(fields -> fields.number() > now && !fields.id().equals(node))
                    .isPresent();
            if (!taken) {
                Changes changes = new Changes();
                changes.notes().add(new Note(Note.Kind.LEASE, ID, lease));
                store.commit(changes);
            }
            return !taken;
        } finally {
            store.rollback();
        }
    }
}
