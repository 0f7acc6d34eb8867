package dev.parley.engine.store;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The transactions that are open in a store, on any node. Ages are by the store's own clock. Thread-safe. */
public interface OpenWork {

    /** The most groups that are listed for one holder. */
    int MOST_GROUPS = 100;

    /**
     * Who runs a transaction.
     *
     * @param process the database's process id; 0 if there is none
     * @param thread null unless it is known and in this JVM
     * @param branch set once it is one of the broker's prepared branches
     */
    record Runner(
            String description,
            int process,
            @Nullable Thread thread,
            @Nullable BranchId branch) {

        public static Runner of(Thread thread) {
            return new Runner("thread '" + thread.getName() + "'", 0, thread, null);
        }

        public static Runner of(BranchId branch) {
            return new Runner("prepared branch " + branch, 0, null, branch);
        }
    }

    /** A transaction that holds groups, with as many of them as the store can tell. */
    record Holder(Runner runner, Duration age, List<UUID> groups, List<Runner> waiters) {}

    /**
     * A prepared branch.
     *
     * @param owner see {@link #owner()}
     * @param orphaned whether the process that prepared it is known to have gone
     */
    record Prepared(BranchId id, int owner, @Nullable String node, Duration age, boolean orphaned) {

        /** Whether the branch is orphaned, or older than the time in which a healthy transaction manager decides. */
        public boolean isInDoubt(Duration limit) {
            return orphaned || age.compareTo(limit) >= 0;
        }
    }

    /** A transaction whose snapshot keeps the store from reclaiming space. */
    record Snapshot(Runner runner, Duration age) {}

    List<Holder> holders();

    List<Prepared> prepared();

    /** The number that distinguishes this node's branches from those of other nodes. It survives restarts. */
    default int owner() {
        return 0;
    }

    /** As {@link Store#finishPrepared}, for a branch of any node. */
    boolean finish(Prepared branch, boolean commit);

    default Optional<Snapshot> oldestSnapshot() {
        return Optional.empty();
    }
}
