package dev.parley.engine.inspect;

import dev.parley.engine.monitor.ClientRegistry;
import dev.parley.engine.node.Activity;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.RequestSources;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.store.StoreStatistics;
import dev.parley.engine.store.StoreTransaction;
import java.time.Duration;
import java.time.InstantSource;

/** Reads the broker's figures, at a cost that does not grow with the backlog. Thread-safe. */
public final class MetricsReader {

    private final StoreReads reads;
    private final Catalogs catalogs;
    private final Activity activity;
    private final RequestSources requests;
    private final ClientRegistry clients;
    private final InstantSource clock;

    public MetricsReader(
            StoreReads reads,
            Catalogs catalogs,
            Activity activity,
            RequestSources requests,
            ClientRegistry clients,
            InstantSource clock) {
        this.reads = reads;
        this.catalogs = catalogs;
        this.activity = activity;
        this.requests = requests;
        this.clients = clients;
        this.clock = clock;
    }

    /** The figures as they are now. A branch counts as in doubt once it has been prepared for {@code inDoubtAfter}. */
    public MetricsSnapshot snapshot(Duration inDoubtAfter) {
        StoreStatistics statistics = reads.views().statistics();
        // The catalog is read after the counters, so that it contains every service that they name.
        SnapshotBuilder builder = new SnapshotBuilder(statistics, catalogs.latest());
        long inDoubt = reads.openWork().prepared().stream()
                .filter(branch -> branch.isInDoubt(inDoubtAfter))
                .count();
        return builder.build(
                activity,
                clock.millis(),
                (int) inDoubt,
                requests.waiting(),
                reads.read(StoreTransaction::diskSpace),
                clients.figures());
    }

    /** Whether messages have arrived or been received on this node since the last call. */
    public boolean wasBusy() {
        return activity.wasBusy();
    }
}
