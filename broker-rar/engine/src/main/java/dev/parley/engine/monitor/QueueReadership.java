package dev.parley.engine.monitor;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Fields;
import dev.parley.engine.model.Note;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.Store;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** When each queue last had a reader, on any node. Where there are several, each keeps a note of its own readers. */
public final class QueueReadership {

    private static final long RENEW_MILLIS = 10_000;

    /** Another node's note may be behind by a renewal and a slow sweep. */
    private static final long LAG_MILLIS = 2 * RENEW_MILLIS;

    private static final long KEPT_MILLIS = 86_400_000;

    private final Store store;
    private final StoreReads reads;
    private final Catalogs catalogs;
    private final InstantSource clock;
    private final QueueMonitors monitors;
    private final UUID node;
    private Map<Integer, Long> published = Map.of();

    public QueueReadership(
            Store store, StoreReads reads, Catalogs catalogs, InstantSource clock, QueueMonitors monitors, UUID node) {
        this.store = store;
        this.reads = reads;
        this.catalogs = catalogs;
        this.clock = clock;
        this.monitors = monitors;
        this.node = node;
    }

    /** By the queues' ids, in epoch milliseconds. For another node's readers it errs on the late side. */
    public Map<Integer, Long> lastRead() {
        Map<Integer, Long> times = new HashMap<>(monitors.lastRead(catalogs.current()));
        if (store.servesSeveralNodes()) {
            others().forEach(other ->
                    other.getValue().forEach((queue, at) -> times.merge(queue, at + LAG_MILLIS, Math::max)));
        }
        return times;
    }

    /** For the sweeper. A node that reads nothing writes nothing. */
    public void publish(Catalog catalog) {
        if (!store.servesSeveralNodes()) {
            return;
        }
        Map<Integer, Long> times = monitors.lastRead(catalog);
        if (times.entrySet().stream()
                .allMatch(
                        read -> Math.abs(read.getValue() - published.getOrDefault(read.getKey(), 0L)) < RENEW_MILLIS)) {
            return;
        }
        List<UUID> gone = published.isEmpty() ? longGone() : List.of();
        Changes changes = new Changes();
        gone.forEach(other -> changes.notes().add(new Note(Note.Kind.READERS, other, null)));
        changes.notes().add(new Note(Note.Kind.READERS, node, encode(times)));
        store.begin().commit(changes);
        published = times;
    }

    private List<UUID> longGone() {
        return others().filter(
                        other -> other.getValue().values().stream().allMatch(at -> at < clock.millis() - KEPT_MILLIS))
                .map(Map.Entry::getKey)
                .toList();
    }

    private Stream<Map.Entry<UUID, Map<Integer, Long>>> others() {
        return reads.notes(Note.Kind.READERS, (other, note) -> Map.entry(other, decode(note)))
                .filter(other -> !other.getKey().equals(node));
    }

    private static Content encode(Map<Integer, Long> times) {
        List<Object> values = new ArrayList<>(List.of(times.size()));
        times.forEach((queue, at) -> values.addAll(List.of(queue, at)));
        return Fields.encode(new byte[0], values.toArray());
    }

    private static Map<Integer, Long> decode(Content note) {
        Fields fields = new Fields(note);
        Map<Integer, Long> times = new HashMap<>();
        for (int left = fields.next(Integer.class); left > 0; left--) {
            times.put(fields.next(Integer.class), fields.number());
        }
        return times;
    }
}
