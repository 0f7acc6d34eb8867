package dev.parley.engine.node;

import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreTime;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.table.LeaseRow;
import dev.parley.engine.table.RowChange;
import dev.parley.engine.table.Tables;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * The leases in the store, as one node reads and writes them. Thread-safe.
 *
 * <p>Their times are by the store's clock, as the nodes' clocks may differ. No lock protects them, so two nodes can
 * take a free lease at once, and the later write wins.
 *
 * @param node this node's id, which is new at each start
 */
public record Leases(Store store, InstantSource clock, UUID node) {

    /** The clock that all nodes share. */
    public StoreTime time() {
        return store.time().orElseGet(() -> new StoreTime(clock.millis(), 0));
    }

    /** The node that has a lease at this time. */
    public Optional<UUID> holderOf(UUID lease, long now) {
        StoreTransaction transaction = store.begin();
        try {
            return transaction
                    .row(Tables.LEASE, lease)
                    .filter(row -> row.expiresAt() > now)
                    .map(LeaseRow::holder);
        } finally {
            transaction.rollback();
        }
    }

    public void hold(UUID lease, long until) {
        write(RowChange.put(new LeaseRow(lease, node, until)));
    }

    public void remove(UUID lease) {
        write(RowChange.delete(Tables.LEASE, lease));
    }

    /** Some of the leases that have run out by this time. */
    List<UUID> expired(long now, int most) {
        return store.views().rows(Tables.LEASE, null, Budget.of(most)).stream()
                .filter(row -> row.expiresAt() <= now)
                .map(LeaseRow::id)
                .toList();
    }

    private void write(RowChange change) {
        Changes changes = new Changes();
        changes.rows().add(change);
        store.begin().commit(changes);
    }
}
