package dev.parley.engine.inspect;

import dev.parley.DialogState;
import dev.parley.MessageKind;
import dev.parley.engine.admission.QuotaUse;
import dev.parley.engine.catalog.BuiltIn;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.model.DiskSpace;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Removal;
import dev.parley.engine.model.Volume;
import dev.parley.engine.monitor.ClientFigures;
import dev.parley.engine.node.Activity;
import dev.parley.engine.sql.WaitingRequests;
import dev.parley.engine.store.StoreStatistics;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Turns the store's counters, which are kept by service, into figures by queue that agree with the views. For one use.
 */
final class SnapshotBuilder {

    private static final Set<MessageBox> WAITING =
            Set.of(MessageBox.QUEUE, MessageBox.DELAYED, MessageBox.TRANSMISSION);

    private static final class Sums {
        long depth;
        long delayed;
        long arrivals;
        Volume held = Volume.NONE;
        long oldest = Long.MAX_VALUE;

        Duration ageAt(long now) {
            return depth == 0 || oldest > now ? Duration.ZERO : Duration.ofMillis(now - oldest);
        }
    }

    private final Catalog catalog;
    private final Map<Removal, Long> removals;
    private final Map<Integer, Sums> queues = new HashMap<>();
    private final Sums transmission = new Sums();
    private final Map<DialogState, Long> endpoints = new EnumMap<>(DialogState.class);

    SnapshotBuilder(StoreStatistics statistics, Catalog catalog) {
        this.catalog = catalog;
        removals = removals(statistics);
        for (DialogState state : DialogState.values()) {
            endpoints.put(state, 0L);
        }
        statistics.endpoints().forEach(this::add);
        statistics.messages().forEach(this::add);
        for (StoreStatistics.Head head : statistics.heads()) {
            Sums sums = sumsOf(head.service(), head.box());
            sums.oldest = Math.min(sums.oldest, head.enqueuedAt());
        }
        // A dialog that has failed on both sides at once is subtracted from CONVERSING twice, which can go below zero.
        endpoints.replaceAll((state, count) -> Math.max(0, count));
    }

    MetricsSnapshot build(
            Activity activity,
            long now,
            int branchesInDoubt,
            Map<String, WaitingRequests> requests,
            Optional<DiskSpace> disk,
            Optional<ClientFigures> clients) {
        return new MetricsSnapshot(
                Instant.ofEpochMilli(now),
                queueFigures(activity, now),
                new MetricsSnapshot.Backlog(
                        transmission.depth,
                        transmission.ageAt(now),
                        new QuotaUse(catalog.options().transmissionQuota(), transmission.held)),
                Collections.unmodifiableMap(endpoints),
                removals,
                activity.lockWaits(),
                branchesInDoubt,
                requests,
                disk,
                clients);
    }

    private static Map<Removal, Long> removals(StoreStatistics statistics) {
        Map<Removal, Long> counts = new EnumMap<>(Removal.class);
        for (Removal reason : Removal.values()) {
            counts.put(reason, statistics.removals().getOrDefault(reason, 0L));
        }
        return Collections.unmodifiableMap(counts);
    }

    private void add(StoreStatistics.Endpoints tally) {
        // A remote endpoint is counted only after the local side has been deleted, and then with that side's state.
        if (tally.service() != Catalog.REMOTE_SERVICE_ID || tally.state() == DialogState.CLOSED) {
            count(tally.state(), tally.count());
        } else if (tally.state() == DialogState.DISCONNECTED_INBOUND) {
            count(DialogState.DISCONNECTED_OUTBOUND, tally.count());
        }
    }

    private void add(StoreStatistics.Messages tally) {
        Sums sums = sumsOf(tally.service(), tally.box());
        if (tally.box() == MessageBox.DELAYED) {
            sums.delayed += tally.count();
        } else if (tally.box() == MessageBox.QUEUE || tally.box() == MessageBox.TRANSMISSION) {
            sums.depth += tally.count();
            sums.arrivals += tally.added();
        }
        if (tally.kind() == MessageKind.APPLICATION && WAITING.contains(tally.box())) {
            sums.held = sums.held.plus(new Volume(tally.count(), tally.bytes()));
        }
        if (tally.box() == MessageBox.QUEUE && tally.service() != Catalog.REMOTE_SERVICE_ID) {
            addClosing(tally);
        }
    }

    /**
     * Corrects the counts by state, as an endpoint's stored state ignores an EndDialog or Error that is still in its
     * queue.
     */
    private void addClosing(StoreStatistics.Messages tally) {
        if (tally.farError() || tally.kind() == MessageKind.END_DIALOG) {
            count(DialogState.CONVERSING, -tally.count());
            count(tally.farError() ? DialogState.ERROR : DialogState.DISCONNECTED_INBOUND, tally.count());
        }
    }

    private void count(DialogState state, long count) {
        endpoints.merge(state, count, Long::sum);
    }

    private Sums sumsOf(int service, MessageBox box) {
        if (service == Catalog.REMOTE_SERVICE_ID || box == MessageBox.TRANSMISSION) {
            return transmission;
        }
        // The messages of a dropped service belong to no queue, and the sweeper is about to remove them.
        return service >= Mailbox.FIRST_ID || catalog.exists(service)
                ? queues.computeIfAbsent(catalog.queueOf(service).id(), unused -> new Sums())
                : new Sums();
    }

    private List<MetricsSnapshot.QueueFigures> queueFigures(Activity activity, long now) {
        List<Queue> shown = new ArrayList<>(catalog.queues().all());
        shown.add(BuiltIn.MAILBOX_QUEUE);
        return shown.stream()
                .filter(queue -> queue.id() >= CatalogObject.FIRST_USER_ID || queues.containsKey(queue.id()))
                .map(queue -> {
                    Sums sums = queues.getOrDefault(queue.id(), new Sums());
                    return new MetricsSnapshot.QueueFigures(
                            queue.name().toString(),
                            queue.enabled(),
                            sums.depth,
                            sums.ageAt(now),
                            sums.delayed,
                            sums.arrivals,
                            activity.receipts(queue.id()),
                            activity.rollbacks(queue.id()),
                            new QuotaUse(queue.quota(), sums.held));
                })
                .sorted(Comparator.comparing(MetricsSnapshot.QueueFigures::name, String.CASE_INSENSITIVE_ORDER))
                .toList();
    }
}
