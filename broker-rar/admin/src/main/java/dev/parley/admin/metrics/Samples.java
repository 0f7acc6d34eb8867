package dev.parley.admin.metrics;

import dev.parley.engine.admission.QuotaUse;
import dev.parley.engine.inspect.MetricsSnapshot;
import dev.parley.engine.monitor.ClientFigures;
import dev.parley.engine.sql.WaitingRequests;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Names the figures of one snapshot, for Prometheus and Micrometer alike. */
final class Samples {

    private static final String PREFIX = "parley_";

    private static final Map<String, String> NO_LABELS = Map.of();

    private final List<Sample> all = new ArrayList<>();

    private Samples() {}

    static List<Sample> of(MetricsSnapshot snapshot, FailedCounts failed) {
        Samples samples = new Samples();
        snapshot.queues().forEach(samples::addQueue);
        samples.addBroker(snapshot);
        snapshot.requests().forEach(samples::addRequests);
        samples.addNode(snapshot);
        snapshot.clients().ifPresent(clients -> samples.addClients(clients, snapshot.queues()));
        samples.addFailed(failed);
        return List.copyOf(samples.all);
    }

    static double seconds(Duration duration) {
        return duration.toMillis() / 1000.0;
    }

    private void addQueue(MetricsSnapshot.QueueFigures queue) {
        Map<String, String> labels = Map.of("queue", queue.name());
        gauge("queue_enabled", "1 if the queue is enabled, else 0", labels, queue.enabled() ? 1 : 0);
        gauge("queue_messages", "Messages that wait in the queue", labels, queue.depth());
        gauge("queue_oldest_age_seconds", "Age of the oldest that waits", labels, seconds(queue.oldestAge()));
        gauge("queue_delayed_messages", "Messages whose delivery time has not come", labels, queue.delayed());
        addUse("queue", labels, queue.use());
        counter("queue_arrivals", "Messages that have entered the queue", labels, queue.arrivals());
        counter("queue_departures", "Messages that have left the queue, for any reason", labels, queue.departures());
        counter("node_receipts", "Messages that this node has received and committed", labels, queue.receipts());
        counter("node_rollbacks", "Transactions of this node that received and rolled back", labels, queue.rollbacks());
    }

    private void addBroker(MetricsSnapshot snapshot) {
        MetricsSnapshot.Backlog backlog = snapshot.transmission();
        gauge("transmission_messages", "Messages in the transmission queue", NO_LABELS, backlog.depth());
        gauge(
                "transmission_oldest_age_seconds",
                "Age of the oldest in transmission",
                NO_LABELS,
                seconds(backlog.oldestAge()));
        addUse("transmission", NO_LABELS, backlog.use());
        snapshot.disk()
                .ifPresent(disk -> gauge("disk_free_bytes", "Free space on the store's disk", NO_LABELS, disk.free()));
        gauge("branches_in_doubt", "Prepared branches that are overdue", NO_LABELS, snapshot.branchesInDoubt());
        snapshot.removals().forEach((reason, count) -> {
            switch (reason) {
                case SET_ASIDE ->
                    counter(
                            "messages_set_aside",
                            "Messages kept as skipped messages or dead letters",
                            NO_LABELS,
                            count);
                case REPLAYED ->
                    counter("messages_replayed", "Failed messages that an operator has sent again", NO_LABELS, count);
                case MOVED ->
                    counter(
                            "messages_moved",
                            "Messages that an operator has moved to another service",
                            NO_LABELS,
                            count);
                default ->
                    counter(
                            "messages_destroyed",
                            "Messages destroyed unreceived, by reason",
                            Map.of("reason", reason.name()),
                            count);
            }
        });
        snapshot.endpoints()
                .forEach((state, count) ->
                        gauge("endpoints", "Sides of dialogs, by state", Map.of("state", state.name()), count));
    }

    private void addFailed(FailedCounts failed) {
        failed.queues()
                .forEach((queue, places) -> places.forEach((place, count) -> gauge(
                        "failed_messages",
                        "Messages that wait for an operator",
                        Map.of("queue", queue, "place", place.name()),
                        count)));
        gauge(
                "failures_complete",
                "1 if all failed messages are counted, else 0",
                NO_LABELS,
                failed.complete() ? 1 : 0);
    }

    /** An unreachable source has no figures, as a zero would say that nothing waits. */
    private void addRequests(String source, WaitingRequests waiting) {
        Map<String, String> labels = Map.of("source", source);
        gauge(
                "requests_reachable",
                "1 if the source of requests can be read, else 0",
                labels,
                waiting.reachable() ? 1 : 0);
        if (waiting.reachable()) {
            gauge("requests_waiting", "Requests that have yet to become messages", labels, waiting.count());
            gauge("requests_oldest_age_seconds", "Age of the oldest request", labels, seconds(waiting.oldest()));
        }
    }

    private void addUse(String holder, Map<String, String> labels, QuotaUse use) {
        gauge(
                holder + "_bytes",
                "Size of the application messages that wait",
                labels,
                use.held().bytes());
        use.share()
                .ifPresent(
                        share -> gauge(holder + "_quota_used_ratio", "Share of the quota that is used", labels, share));
    }

    private void addNode(MetricsSnapshot snapshot) {
        counter(
                "node_lock_waits",
                "Waits for a locked conversation group",
                NO_LABELS,
                snapshot.lockWaits().count());
        counter(
                "node_lock_wait_seconds",
                "Time spent in those waits",
                NO_LABELS,
                seconds(snapshot.lockWaits().time()));
        gauge(
                "node_lock_waiters",
                "Transactions that wait for a group now",
                NO_LABELS,
                snapshot.lockWaits().waiting());
    }

    /** A queue with no consumer gets a zero, so that an alert can tell it from a node that is down. */
    private void addClients(ClientFigures clients, List<MetricsSnapshot.QueueFigures> queues) {
        gauge("amqp_connections", "AMQP clients that are connected", NO_LABELS, clients.connections());
        gauge("amqp_consumers", "Links on which AMQP clients receive", NO_LABELS, clients.consumers());
        queues.forEach(queue -> gauge(
                "amqp_queue_consumers",
                "AMQP consumers that take from the queue",
                Map.of("queue", queue.name()),
                clients.consumersByQueue().getOrDefault(queue.name(), 0L)));
        gauge("amqp_unsettled_messages", "Delivered messages with no outcome yet", NO_LABELS, clients.unsettled());
        gauge(
                "amqp_waiting_consumers",
                "Consumers that wait for a store connection",
                NO_LABELS,
                clients.waitingConsumers());
        counter("amqp_failed_sign_ons", "Sign-ons that have failed", NO_LABELS, clients.failedSignOns());
        counter(
                "amqp_refused_connections",
                "Connections that the port could not take",
                NO_LABELS,
                clients.refusedConnections());
        counter("amqp_rejected_sends", "Messages from clients that were rejected", NO_LABELS, clients.rejectedSends());
    }

    private void gauge(String name, String help, Map<String, String> labels, Number value) {
        all.add(new Sample(PREFIX + name, Sample.Kind.GAUGE, help, labels, value.doubleValue()));
    }

    /** Prometheus refuses a negative counter, so that is shown as zero. */
    private void counter(String name, String help, Map<String, String> labels, Number value) {
        all.add(new Sample(PREFIX + name, Sample.Kind.COUNTER, help, labels, Math.max(0, value.doubleValue())));
    }
}
