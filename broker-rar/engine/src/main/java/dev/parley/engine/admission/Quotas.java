package dev.parley.engine.admission;

import dev.parley.MessageKind;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.DatabaseOptions;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.catalog.object.Quota;
import dev.parley.engine.model.DiskSpace;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.Volume;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.undo.UndoLog;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The room that one transaction has in queues and in the transmission queue: the quota, less what is committed and what it
 * has added itself. It locks and writes nothing, so transactions that are open together do not see each other's messages.
 * What is committed is read from the store at the first check, and again before each refusal.
 *
 * <p>The reason for a refusal contains no current count, so that the log can recognise a repeated warning.
 */
public final class Quotas {

    private static final String WHEN_DELIVERED =
            "There is room again once its messages are delivered (diagnose says why they wait), or ";

    /** What is committed in the transmission queue, and the disk at that moment. */
    private record Transmission(Volume waiting, Optional<DiskSpace> disk) {}

    private final StoreTransaction store;
    private final UndoLog undo;

    /** The keys of this map and the next are queue ids. */
    private final Map<Integer, Volume> committed = new HashMap<>();

    /** What this transaction has sent, less what it has received. */
    private final Map<Integer, Volume> added = new HashMap<>();

    private @Nullable Transmission transmission;
    private Volume addedToTransmission = Volume.NONE;

    /** For work that has no savepoints. */
    public Quotas(StoreTransaction store) {
        this(store, new UndoLog());
    }

    public Quotas(StoreTransaction store, UndoLog undo) {
        this.store = store;
        this.undo = undo;
    }

    /** Why this much more does not fit into a queue. Empty if it does. */
    public Optional<String> refusal(Catalog catalog, Queue queue, Volume more) {
        Quota quota = queue.quota();
        if (quota.isUnlimited()) {
            return Optional.empty();
        }
        Volume own = added.getOrDefault(queue.id(), Volume.NONE).plus(more);
        Volume known = committed.get(queue.id());
        if (known != null && exceeded(quota, known, own).isEmpty()) {
            return Optional.empty();
        }
        Volume backlog = store.backlog(catalog.servicesOn(queue.id()));
        committed.put(queue.id(), backlog);
        return exceeded(quota, backlog, own)
                .map(limit -> whyFull(
                        "Queue " + queue.name(),
                        limit,
                        more,
                        "There is room again once messages are received from it, or ",
                        Queue.altering(queue.name().toString(), limit.lifted())));
    }

    /** Why this much more does not fit into the transmission queue. Empty if it does. */
    public Optional<String> transmissionRefusal(Catalog catalog, Volume more) {
        Quota quota = catalog.options().transmissionQuota();
        if (transmission != null && refusal(transmission, quota, more).isEmpty()) {
            return Optional.empty();
        }
        Optional<DiskSpace> disk = store.diskSpace();
        if (quota.isUnlimited() && disk.isEmpty()) {
            return Optional.empty();
        }
        transmission = new Transmission(store.transmissionBacklog(), disk);
        return refusal(transmission, quota, more);
    }

    public void add(Queue queue, Volume more) {
        if (!queue.quota().isUnlimited()) {
            undo.put(
                    added,
                    queue.id(),
                    added.getOrDefault(queue.id(), Volume.NONE).plus(more));
        }
    }

    /** A transaction may always send as much as it has received, or a full queue that feeds itself would never drain. */
    public void received(Queue queue, Message message) {
        if (message.kind() == MessageKind.APPLICATION) {
            add(queue, Volume.NONE.minus(Volume.of(message.content())));
        }
    }

    public void addToTransmission(Volume more) {
        Volume before = addedToTransmission;
        addedToTransmission = before.plus(more);
        undo.onRollback(() -> addedToTransmission = before);
    }

    private Optional<String> refusal(Transmission stored, Quota quota, Volume more) {
        Volume own = addedToTransmission.plus(more);
        return exceeded(quota, stored.waiting(), own)
                .map(limit -> whyFull(
                        "The transmission queue",
                        limit,
                        more,
                        WHEN_DELIVERED,
                        DatabaseOptions.alteringTransmissionQueue(limit.lifted())))
                .or(() -> stored.disk()
                        .filter(disk -> !DiskReserve.allowsTransmission(disk, stored.waiting(), own))
                        .map(disk ->
                                "The transmission queue is full: it may take nine tenths of the space that the store's disk has for it. "
                                        + WHEN_DELIVERED + "once the disk has more free space."));
    }

    private static Optional<Quota.Limit> exceeded(Quota quota, Volume present, Volume more) {
        return quota.limits().stream()
                .filter(limit -> limit.isExceededBy(present, more))
                .findFirst();
    }

    private static String whyFull(
            String queue, Quota.Limit limit, Volume more, String whenThereIsRoom, String lifting) {
        return limit.isExceededBy(Volume.NONE, more)
                ? "%s has %s, so even when empty it has no room for %d. Raise that, or use %s."
                        .formatted(queue, limit, limit.of(more), lifting)
                : "%s is full: it has %s. %safter %s.".formatted(queue, limit, whenThereIsRoom, lifting);
    }
}
