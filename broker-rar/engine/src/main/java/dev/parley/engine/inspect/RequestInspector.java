package dev.parley.engine.inspect;

import dev.parley.engine.node.Leases;
import dev.parley.engine.node.NodeLeases;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.sql.OldestRequest;
import dev.parley.engine.sql.RequestStore;
import dev.parley.engine.table.Tables;
import java.util.Optional;

/** The facts that tell why requests from SQL wait. Thread-safe. */
public final class RequestInspector {

    private final StoreReads reads;
    private final Leases leases;

    public RequestInspector(StoreReads reads, Leases leases) {
        this.reads = reads;
        this.leases = leases;
    }

    public Optional<OldestRequest> oldest() {
        reads.lifecycle().requireOpen();
        return reads.store().requests().flatMap(RequestStore::oldest);
    }

    /** Whether a node that applies requests runs. One that was opened for a command does not count. */
    public boolean isAnyNodeServing() {
        long now = leases.time().now();
        return reads.rows(Tables.RUNNING_NODE)
                .flatMap(node -> reads.read(store -> store.row(Tables.LEASE, node.id())).stream())
                .anyMatch(lease -> NodeLeases.isBeingRenewed(lease, now));
    }
}
