package dev.parley.engine.remote;

import dev.parley.engine.model.Content;
import dev.parley.engine.model.Fields;
import dev.parley.engine.model.Note;
import dev.parley.engine.node.TransportSettings;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreTime;
import dev.parley.engine.store.StoreTransaction;
import java.time.InstantSource;
import java.util.UUID;

/**
 * Lets one node at a time transmit. It only saves effort: while two believe that they hold it, the far broker drops the
 * duplicates.
 */
public final class TransmitterLease {
    private static final UUID ID = new UUID(0, 1);

    private final Store store;
    private final InstantSource clock;
    private final TransportSettings settings;
    private final UUID node;
    private boolean held;
    private long checkedAt;

    public TransmitterLease(Store store, InstantSource clock, TransportSettings settings, UUID node) {
        this.store = store;
        this.clock = clock;
        this.settings = settings;
        this.node = node;
    }

    boolean isHeld() {
        long now = clock.millis();
        long term = settings.leaseTime();
        if (store.servesSeveralNodes() && Math.abs(now - checkedAt) >= term / 4) {
            held = write(term);
            checkedAt = now;
        }
        return held || !store.servesSeveralNodes();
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
        long now = store.time().map(StoreTime::now).orElseGet(clock::millis);
        Content lease = term == 0 ? null : Fields.encode(new byte[0], now + term, node);
        StoreTransaction transaction = store.begin();
        try {
            boolean taken = transaction
                    .note(Note.Kind.LEASE, ID)
                    .map(Fields::new)
                    .filter(fields -> fields.number() > now && !fields.id().equals(node))
                    .isPresent();
            if (!taken) {
                Changes changes = new Changes();
                changes.notes().add(new Note(Note.Kind.LEASE, ID, lease));
                transaction.commit(changes);
            }
            return !taken;
        } finally {
            transaction.rollback();
        }
    }
}
