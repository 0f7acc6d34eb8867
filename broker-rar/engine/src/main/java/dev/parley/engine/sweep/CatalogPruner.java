package dev.parley.engine.sweep;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.MasterKey;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreStatistics;
import dev.parley.engine.work.GroupHolders;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Takes each dropped service, contract and queue out of the catalog once nothing refers to it. For one thread at a
 * time.
 *
 * <p>A dialog is first in an open transaction, then perhaps in a prepared branch, and then stored, so they are looked
 * for in that order. Another node's open transactions cannot be seen. What they store later gets the stand-ins of
 * {@link Catalog}, and the DROP is applied to it all the same.
 */
public final class CatalogPruner {
    /** Dropped objects, and the transactions that began before their DROP. */
    private record Waiting(Set<Integer> ids, EarlierTransactions transactions) {}

    private final Store store;
    private final Catalogs catalogs;
    private final GroupHolders holders;
    private final List<Consumer<Catalog>> caches;
    private final ContractSearch contracts;

    /** The dropped objects that only stored dialogs and messages can still refer to. */
    private final Set<Integer> settled = new HashSet<>();

    private @Nullable Waiting waiting;
    private long seenVersion = -1;

    /** Each of {@code caches} removes what a part of this node has in memory about objects that a catalog has dropped. */
    public CatalogPruner(Store store, Catalogs catalogs, GroupHolders holders, List<Consumer<Catalog>> caches) {
        this.store = store;
        this.catalogs = catalogs;
        this.holders = holders;
        this.caches = caches;
        contracts = new ContractSearch(store);
    }

    void runIfChanged(Catalog catalog) {
        if (catalog.version() != seenVersion) {
            run(catalog);
        }
    }

    void run(Catalog catalog) {
        if (catalog.version() != seenVersion) {
            seenVersion = catalog.version();
            caches.forEach(cache -> cache.accept(catalog));
        }
        List<CatalogObject> dropped = catalog.definitions().dropped().stream()
                .filter(object -> !(object instanceof MasterKey))
                .toList();
        settle(dropped.stream().map(CatalogObject::id).collect(Collectors.toSet()));
        List<Service> services = Definitions.ofKind(dropped, Service.class);

        Set<Integer> unused = new HashSet<>(contracts.unused(settledOf(dropped, Contract.class)));
        unused.addAll(unusedServices(settledOf(dropped, Service.class), catalog));
        unused.addAll(settledOf(dropped, Queue.class));
        services.stream()
                .filter(service -> !unused.contains(service.id()))
                .map(Service::queue)
                .toList()
                .forEach(unused::remove);
        if (!unused.isEmpty()) {
            catalogs.edit(draft -> draft.drop().prune(unused));
        }
    }

    private void settle(Set<Integer> dropped) {
        settled.retainAll(dropped);
        while (!settled.containsAll(dropped)) {
            if (waiting == null) {
                waiting = new Waiting(dropped, new EarlierTransactions(holders, store));
            }
            if (!waiting.transactions().haveEnded()) {
                return;
            }
            settled.addAll(waiting.ids());
            waiting = null;
        }
        waiting = null;
    }

    private Set<Integer> settledOf(List<CatalogObject> dropped, Class<? extends CatalogObject> kind) {
        return dropped.stream()
                .filter(kind::isInstance)
                .map(CatalogObject::id)
                .filter(settled::contains)
                .collect(Collectors.toSet());
    }

    /** Those of the services that have no endpoint and no message. Their tallies are deleted. */
    private Set<Integer> unusedServices(Set<Integer> candidates, Catalog catalog) {
        if (candidates.isEmpty()) {
            return candidates;
        }
        Map<Integer, Boolean> inUse = new HashMap<>();
        StoreStatistics statistics = store.views().statistics();
        statistics.endpoints().forEach(tally -> inUse.merge(tally.service(), tally.count() != 0, Boolean::logicalOr));
        statistics.messages().forEach(tally -> inUse.merge(tally.service(), tally.count() != 0, Boolean::logicalOr));
        Set<Integer> spent = inUse.entrySet().stream()
                .filter(service -> !service.getValue() && catalog.hasDropped(catalog.services(), service.getKey()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        if (!spent.isEmpty()) {
            store.deleteTallies(spent);
        }
        return candidates.stream().filter(id -> !inUse.getOrDefault(id, false)).collect(Collectors.toSet());
    }
}
