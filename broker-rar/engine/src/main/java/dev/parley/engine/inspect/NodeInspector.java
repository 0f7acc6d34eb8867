package dev.parley.engine.inspect;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Router;
import dev.parley.engine.node.Alerts;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.store.Alert;
import java.time.InstantSource;
import java.util.List;
import java.util.UUID;

/** The identity, clock, catalog and alerts of the broker, as this node knows them. Thread-safe. */
public final class NodeInspector {

    private final StoreReads reads;
    private final Catalogs catalogs;
    private final Alerts alerts;
    private final InstantSource clock;
    private final long openedAt;

    public NodeInspector(StoreReads reads, Catalogs catalogs, Alerts alerts, InstantSource clock, long openedAt) {
        this.reads = reads;
        this.catalogs = catalogs;
        this.alerts = alerts;
        this.clock = clock;
        this.openedAt = openedAt;
    }

    public UUID brokerId() {
        return reads.store().brokerId();
    }

    /** Says where the store is. It holds no secret. */
    public String storeDescription() {
        return reads.store().description();
    }

    /** The options by which the command line finds the store. They hold no secret. */
    public List<String> storeOptions() {
        return reads.store().commandLineOptions();
    }

    /** The broker's time, in epoch milliseconds. */
    public long now() {
        return clock.millis();
    }

    /** When this node opened the broker, in epoch milliseconds. */
    public long openedAt() {
        return openedAt;
    }

    /** Throws if the broker has been closed. */
    public void requireOpen() {
        reads.lifecycle().requireOpen();
    }

    /** Reads the catalog from the store, so that it includes other nodes' changes. */
    public Catalog latestCatalog() {
        return catalogs.latest();
    }

    /** The newest catalog that this node has seen. Costs no I/O. */
    public Catalog currentCatalog() {
        return catalogs.current();
    }

    public Router router(Catalog catalog) {
        return catalogs.router(catalog, clock.millis());
    }

    public List<Alert> alerts() {
        return alerts.all();
    }

    /** While a migration waits, no message or dialog can be read. */
    public boolean isMigrationWaiting() {
        return alerts.isMigrationWaiting();
    }
}
