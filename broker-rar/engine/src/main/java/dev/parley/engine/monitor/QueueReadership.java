package dev.parley.engine.monitor;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.Store;
import dev.parley.engine.table.QueueReaderRow;
import dev.parley.engine.table.RowChange;
import dev.parley.engine.table.Tables;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Knows when each queue last had a reader, on any node. In a cluster, each node stores when it last read each queue.
 */
public final class QueueReadership {

    private static final long RENEW_MILLIS = 10_000;

    /** Another node's row may be behind by a renewal and a slow sweep. */
    private static final long LAG_MILLIS = 2 * RENEW_MILLIS;

    private static final long KEPT_MILLIS = 86_400_000;

    private final Store store;
    private final StoreReads reads;
    private final Catalogs catalogs;
    private final InstantSource clock;
    private final QueueMonitors monitors;
    private final ClientRegistry clients;
    private final UUID node;
    private final Map<Integer, Long> published = new HashMap<>();

    /** Empty between two sweeps, unless the store has failed. */
    private Map<Integer, Long> unpublished = new HashMap<>();

    private long checkedVersion;

    public QueueReadership(
            Store store,
            StoreReads reads,
            Catalogs catalogs,
            InstantSource clock,
            QueueMonitors monitors,
            ClientRegistry clients,
            UUID node) {
        this.store = store;
        this.reads = reads;
        this.catalogs = catalogs;
        this.clock = clock;
        this.monitors = monitors;
        this.clients = clients;
        this.node = node;
    }

    /** The times in epoch milliseconds, by queue id. A time from another node may be too late, but not too early. */
    public Map<Integer, Long> lastRead() {
        Map<Integer, Long> times = new HashMap<>(monitors.lastRead(catalogs.current()));
        times.putAll(readByClients());
        if (store.servesSeveralNodes()) {
            others().forEach(other -> times.merge(other.queue(), other.readAt() + LAG_MILLIS, Math::max));
        }
        return times;
    }

    /** Whether a listener may be serving the queue. Other nodes do not say what reads it, so any recent read counts. */
    public boolean isServed(int queue) {
        long since = clock.millis() - LAG_MILLIS;
        return monitors.isServed(queue, since)
                || clients.queuesRead().contains(queue)
                || (store.servesSeveralNodes()
                        && others().anyMatch(other -> other.queue() == queue && other.readAt() > since));
    }

    /** Stores this node's times. Called by the sweeper. A node that reads no queue writes nothing. */
    public void publish(Catalog catalog) {
        if (!store.servesSeveralNodes()) {
            return;
        }
        unpublished.putAll(monitors.takeRecentReads(catalog));
        unpublished.putAll(readByClients());
        List<Integer> dropped = catalog.version() == checkedVersion
                ? List.of()
                : published.keySet().stream()
                        .filter(queue -> !catalog.queues().has(queue))
                        .toList();
        unpublished.keySet().removeIf(queue -> !catalog.queues().has(queue));
        if (!dropped.isEmpty() || unpublished.entrySet().stream().anyMatch(this::isDue)) {
            write(dropped);
        }
        unpublished = new HashMap<>();
        checkedVersion = catalog.version();
    }

    /** A remote consumer counts for as long as it is attached, since it does not ask the store while it has no credit. */
    private Map<Integer, Long> readByClients() {
        long now = clock.millis();
        return clients.queuesRead().stream().collect(Collectors.toMap(queue -> queue, queue -> now));
    }

    private boolean isDue(Map.Entry<Integer, Long> read) {
        return Math.abs(read.getValue() - published.getOrDefault(read.getKey(), 0L)) >= RENEW_MILLIS;
    }

    private void write(List<Integer> dropped) {
        List<UUID> gone = published.isEmpty() ? longGone() : List.of();
        Changes changes = new Changes();
        gone.forEach(row -> changes.rows().add(RowChange.delete(Tables.QUEUE_READER, row)));
        dropped.forEach(queue -> changes.rows()
                .add(RowChange.delete(
                        Tables.QUEUE_READER, QueueReaderRow.of(node, queue, 0).id())));
        unpublished.forEach((queue, at) -> changes.rows().add(RowChange.put(QueueReaderRow.of(node, queue, at))));
        store.begin().commit(changes);
        published.putAll(unpublished);
        dropped.forEach(published::remove);
    }

    private List<UUID> longGone() {
        return others().filter(other -> other.readAt() < clock.millis() - KEPT_MILLIS)
                .map(QueueReaderRow::id)
                .toList();
    }

    private Stream<QueueReaderRow> others() {
        return reads.rows(Tables.QUEUE_READER).filter(row -> !row.node().equals(node));
    }
}
