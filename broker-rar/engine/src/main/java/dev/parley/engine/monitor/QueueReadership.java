package dev.parley.engine.monitor;

import dev.parley.engine.Engine;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Fields;
import dev.parley.engine.model.Note;
import dev.parley.engine.view.Views;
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

    private final Engine engine;
    private Map<Integer, Long> published = Map.of();

    public QueueReadership(Engine engine) {
        this.engine = engine;
    }

    /** By the queues' ids, in epoch milliseconds. For another node's readers it errs on the late side. */
    public static Map<Integer, Long> lastRead(Engine engine) {
        Map<Integer, Long> times =
                new HashMap<>(engine.monitors().lastRead(engine.catalogs().current()));
        if (engine.store().servesSeveralNodes()) {
            othersOf(engine)
                    .forEach(other ->
                            other.getValue().forEach((queue, at) -> times.merge(queue, at + LAG_MILLIS, Math::max)));
        }
        return times;
    }

    /** For the sweeper. A node that reads nothing writes nothing. */
    public void publish(Catalog catalog) {
        if (!engine.store().servesSeveralNodes()) {
            return;
        }
        Map<Integer, Long> times = engine.monitors().lastRead(catalog);
        if (times.entrySet().stream()
                .allMatch(
                        read -> Math.abs(read.getValue() - published.getOrDefault(read.getKey(), 0L)) < RENEW_MILLIS)) {
            return;
        }
        List<UUID> gone = published.isEmpty() ? longGone() : List.of();
        engine.runAlone(statements -> {
            gone.forEach(node -> statements.notes().set(Note.Kind.READERS, node, null));
            statements.notes().set(Note.Kind.READERS, engine.mailboxes().node(), encode(times));
            return times;
        });
        published = times;
    }

    private List<UUID> longGone() {
        return othersOf(engine)
                .filter(other -> other.getValue().values().stream().allMatch(at -> at < engine.now() - KEPT_MILLIS))
                .map(Map.Entry::getKey)
                .toList();
    }

    private static Stream<Map.Entry<UUID, Map<Integer, Long>>> othersOf(Engine engine) {
        return new Views(engine)
                .notes(Note.Kind.READERS, (node, note) -> Map.entry(node, decode(note))).stream()
                        .filter(other ->
                                !other.getKey().equals(engine.mailboxes().node()));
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
