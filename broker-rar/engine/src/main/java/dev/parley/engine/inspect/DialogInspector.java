package dev.parley.engine.inspect;

import dev.parley.DialogState;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.model.Handles;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.Rank;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.monitor.QueueReadership;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.store.StoreViews;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;

/** What waits in queues, and which dialogs have been left open. Each read is bounded. Thread-safe. */
public final class DialogInspector {
    private static final int PAGE = 250;

    private final StoreReads reads;
    private final QueueReadership readership;
    private final InstantSource clock;

    public DialogInspector(StoreReads reads, QueueReadership readership, InstantSource clock) {
        this.reads = reads;
        this.readership = readership;
        this.clock = clock;
    }

    /** The services that have a message in their queue, in order of id. JMS subscriptions and temporary queues are left out. */
    public List<Service> servicesWithMessages(Catalog catalog) {
        return reads.store().servicesWithMessages().stream()
                .filter(service -> catalog.services().has(service))
                .sorted()
                .map(catalog.services()::get)
                .toList();
    }

    /**
     * The first message of each dialog, among the first {@code limit} that wait for a service. Parked groups, and
     * messages that were queued after {@code queuedBy}, are left out.
     */
    public List<QueueHead> heads(Service service, int limit, long queuedBy) {
        Map<UUID, QueueHead> heads = new LinkedHashMap<>();
        reads.read(store -> store.waiting(Set.of(service.id()), Rank.FIRST, limit)).stream()
                .filter(placed -> !placed.dialog().parked() && placed.message().enqueuedAt() <= queuedBy)
                .map(DialogInspector::head)
                .forEach(head -> heads.putIfAbsent(head.dialog(), head));
        return List.copyOf(heads.values());
    }

    /** When any node last had a reader on each queue, in epoch milliseconds by the queue's id. */
    public Map<Integer, Long> lastRead() {
        return readership.lastRead();
    }

    /**
     * Counts, for each service, the dialogs that have failed or been ended by the far side, and that only wait for this side
     * to end them. It counts a sample of the dialogs that were begun by a time, so each number is a lower bound.
     */
    public Map<Service, Long> halfEnded(Catalog catalog, long begunBy) {
        StoreViews views = reads.views();
        return HandleSample.of(
                        clock.millis(),
                        PAGE,
                        after -> views.dialogs(StoreViews.Filter.ALL, after, PAGE),
                        dialog -> dialog.endpoint().handle())
                .stream()
                .filter(DialogInspector::isHalfEnded)
                .map(dialog -> dialog.endpoint().terms())
                .filter(terms -> Handles.begunAt(terms.conversation()) <= begunBy
                        && catalog.services().has(terms.service()))
                .collect(Collectors.groupingBy(
                        terms -> catalog.services().get(terms.service()),
                        () -> new TreeMap<>(Comparator.comparingInt(Service::id)),
                        Collectors.counting()));
    }

    /** False while the EndDialog or Error is still in the queue, as the application has not seen it yet. */
    private static boolean isHalfEnded(StoredDialog dialog) {
        DialogState state = dialog.endpoint().state();
        return (state == DialogState.DISCONNECTED_INBOUND || state == DialogState.ERROR) && dialog.closing() == null;
    }

    private static QueueHead head(StoreViews.Placed placed) {
        Message message = placed.message();
        return new QueueHead(
                placed.dialog().endpoint().handle(),
                placed.dialog().endpoint().group(),
                message.sequence(),
                message.kind(),
                message.label().type(),
                message.failures().count(),
                message.enqueuedAt());
    }
}
