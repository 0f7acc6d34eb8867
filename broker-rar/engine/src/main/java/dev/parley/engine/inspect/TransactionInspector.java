package dev.parley.engine.inspect;

import dev.parley.engine.node.StoreReads;
import dev.parley.engine.store.OpenWork;
import dev.parley.engine.view.Locks;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The transactions that are open in the store, on any node. Thread-safe. */
public final class TransactionInspector {

    private final StoreReads reads;
    private final Locks locks;

    public TransactionInspector(StoreReads reads, Locks locks) {
        this.reads = reads;
        this.locks = locks;
    }

    /** The transactions that hold conversation groups, the oldest first. */
    public List<Locks.Row> lockHolders() {
        return locks.all();
    }

    /** Whether an operator can roll back the holder of a group through this node. */
    public boolean canRollBack(UUID group) {
        return locks.canRollBack(group);
    }

    public List<OpenWork.Prepared> preparedBranches() {
        return reads.openWork().prepared();
    }

    /** Whether this node prepared the branch, also before a restart. */
    public boolean isOwn(OpenWork.Prepared branch) {
        return branch.owner() == reads.openWork().owner();
    }

    /** The oldest transaction that keeps the store from reclaiming space. */
    public Optional<OpenWork.Snapshot> oldestSnapshot() {
        return reads.openWork()
                .oldestSnapshot()
                .map(oldest -> new OpenWork.Snapshot(locks.named(oldest.runner()), oldest.age()));
    }
}
