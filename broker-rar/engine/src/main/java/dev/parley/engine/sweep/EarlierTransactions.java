package dev.parley.engine.sweep;

import dev.parley.engine.store.BranchId;
import dev.parley.engine.store.OpenWork;
import dev.parley.engine.store.Store;
import dev.parley.engine.work.GroupHolders;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** This node's transactions that hold a group when it is made, and the branches that are prepared once those have ended. */
final class EarlierTransactions {
    private final GroupHolders holders;
    private final Store store;
    private final Map<UUID, GroupHolders.Holder> open;
    private @Nullable Set<BranchId> prepared;

    EarlierTransactions(GroupHolders holders, Store store) {
        this.holders = holders;
        this.store = store;
        open = new HashMap<>(holders.all());
    }

    boolean haveEnded() {
        // A branch that an operator has forced still has its holder. If it is not over, it is among the prepared ones.
        open.entrySet()
                .removeIf(held -> holders.of(held.getKey()) != held.getValue()
                        || held.getValue().mayHaveBeenForced());
        if (!open.isEmpty()) {
            return false;
        }
        Set<BranchId> now =
                store.openWork().prepared().stream().map(OpenWork.Prepared::id).collect(Collectors.toSet());
        prepared =
                prepared == null ? now : prepared.stream().filter(now::contains).collect(Collectors.toSet());
        return prepared.isEmpty();
    }
}
