package dev.parley.engine.xa;

import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.Lifecycle;
import dev.parley.engine.node.Signals;
import dev.parley.engine.store.BranchId;
import dev.parley.engine.store.Store;
import java.util.List;
import java.util.stream.Collectors;

/** Finishes prepared branches that have no transaction in this process. Thread-safe. */
public record Recovery(Store store, Lifecycle lifecycle, Catalogs catalogs, Signals signals) {

    public List<BranchId> preparedBranches() {
        lifecycle.requireOpen();
        return store.preparedBranches();
    }

    /** Returns false if there is no such branch. */
    public boolean finish(BranchId branch, boolean commit) {
        lifecycle.requireOpen();
        boolean found = store.finishPrepared(branch, commit);
        wakeAllReaders();
        return found;
    }

    /**
     * Wakes the readers of every service, as this node does not know which messages and groups a finished branch had.
     */
    void wakeAllReaders() {
        signals.announce(
                catalogs.current().services().all().stream().map(Service::id).collect(Collectors.toSet()));
    }
}
