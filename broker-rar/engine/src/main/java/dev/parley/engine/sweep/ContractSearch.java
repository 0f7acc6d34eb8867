package dev.parley.engine.sweep;

import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreViews;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * Finds out which dropped contracts no stored dialog has. No index leads from a contract to its dialogs, so it reads
 * them all, a page at each call. A dialog that it finds is then watched, and the search is repeated when that has gone.
 */
final class ContractSearch {
    private static final int PAGE = 1_000;

    private final Store store;
    private final Map<Integer, UUID> users = new HashMap<>();
    private final Set<Integer> sought = new HashSet<>();
    private UUID after = StoreViews.FIRST;

    ContractSearch(Store store) {
        this.store = store;
    }

    /** Those of the contracts for which a search has just ended without finding a dialog. */
    Set<Integer> unused(Set<Integer> contracts) {
        users.keySet().retainAll(contracts);
        sought.retainAll(contracts);
        if (sought.isEmpty()) {
            forgetUsersThatHaveGone();
            contracts.stream().filter(contract -> !users.containsKey(contract)).forEach(sought::add);
            after = StoreViews.FIRST;
        }
        if (sought.isEmpty()) {
            return Set.of();
        }
        List<StoredDialog> page = store.views().dialogs(StoreViews.Filter.ALL, after, PAGE);
        for (StoredDialog dialog : page) {
            ConversationEndpoint endpoint = dialog.endpoint();
            after = endpoint.handle();
            if (sought.remove(endpoint.terms().contract())) {
                users.put(endpoint.terms().contract(), after);
            }
        }
        if (page.size() == PAGE) {
            return Set.of();
        }
        Set<Integer> unused = new HashSet<>(sought);
        sought.clear();
        return unused;
    }

    private void forgetUsersThatHaveGone() {
        if (!users.isEmpty()) {
            StoreViews.Filter watched = new StoreViews.Filter(Set.copyOf(users.values()), null, Set.of(), null);
            Set<UUID> present = new HashSet<>();
            store.views()
                    .dialogs(watched, StoreViews.FIRST, users.size())
                    .forEach(dialog -> present.add(dialog.endpoint().handle()));
            users.values().retainAll(present);
        }
    }
}
