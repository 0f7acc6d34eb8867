package dev.parley.runtime.xa;

import dev.parley.engine.store.BranchId;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Prepared branches whose outcome the store could not take when it was decided. Thread-safe.
 *
 * <p>A transaction manager comes back for them minutes later, and their groups stay locked until then. So the broker
 * finishes them as soon as it can, and goes on listing them until the manager has heard so.
 */
final class DelayedOutcomes {

    private final Map<BranchId, Runnable> waiting = new ConcurrentHashMap<>();
    private final Set<BranchId> unreported = ConcurrentHashMap.newKeySet();

    /**
     * Records an outcome to retry. Only a commit is listed for recovery, since the transaction manager logs no
     * rollback.
     */
    void add(BranchId id, boolean commit, Runnable outcome) {
        if (commit) {
            unreported.add(id);
        }
        waiting.put(id, outcome);
    }

    /** Throws while the store still fails. */
    void retry() {
        waiting.forEach((id, outcome) -> {
            outcome.run();
            waiting.remove(id);
        });
    }

    Set<BranchId> unreported() {
        return Set.copyOf(unreported);
    }

    /** The manager's own attempt has gone through. Returns whether the branch was a delayed commit. */
    boolean reported(BranchId id) {
        waiting.remove(id);
        return unreported.remove(id);
    }
}
