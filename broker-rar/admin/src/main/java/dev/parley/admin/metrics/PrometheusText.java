package dev.parley.admin.metrics;

import dev.parley.engine.admission.QuotaUse;
import dev.parley.engine.inspect.MetricsSnapshot;
import dev.parley.engine.model.Removal;
import dev.parley.engine.sql.WaitingRequests;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Writes one snapshot in Prometheus's text format. */
final class PrometheusText {

    private static final String PREFIX = "parley_";

    private final Map<String, GaugeSnapshot.Builder> gauges = new HashMap<>();
    private final Map<String, CounterSnapshot.Builder> counters = new HashMap<>();

    private PrometheusText() {}

    static String of(MetricsSnapshot snapshot) {
        PrometheusText text = new PrometheusText();
        snapshot.queues().forEach(text::addQueue);
        text.addBroker(snapshot);
        snapshot.requests().forEach(text::addRequests);
        text.addNode(snapshot);
        return text.write();
    }

    static double seconds(Duration duration) {
        return duration.toMillis() / 1000.0;
    }

    private void addQueue(MetricsSnapshot.QueueFigures queue) {
        Labels labels = Labels.of("queue", queue.name());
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
        gauge("transmission_messages", "Messages in the transmission queue", Labels.EMPTY, backlog.depth());
        gauge(
                "transmission_oldest_age_seconds",
                "Age of the oldest in transmission",
                Labels.EMPTY,
                seconds(backlog.oldestAge()));
        addUse("transmission", Labels.EMPTY, backlog.use());
        snapshot.disk()
                .ifPresent(
                        disk -> gauge("disk_free_bytes", "Free space on the store's disk", Labels.EMPTY, disk.free()));
        gauge("branches_in_doubt", "Prepared branches that are overdue", Labels.EMPTY, snapshot.branchesInDoubt());
        snapshot.removals().forEach((reason, count) -> {
            if (reason == Removal.SET_ASIDE) {
                counter("messages_set_aside", "Messages kept as skipped messages or dead letters", Labels.EMPTY, count);
            } else if (reason.destroys()) {
                counter(
                        "messages_destroyed",
                        "Messages destroyed unreceived, by reason",
                        Labels.of("reason", reason.name()),
                        count);
            }
        });
        snapshot.endpoints()
                .forEach((state, count) ->
                        gauge("endpoints", "Sides of dialogs, by state", Labels.of("state", state.name()), count));
    }

    /** An unreachable source has no figures, as a zero would say that nothing waits. */
    private void addRequests(String source, WaitingRequests waiting) {
        Labels labels = Labels.of("source", source);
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

    private void addUse(String holder, Labels labels, QuotaUse use) {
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
        Labels none = Labels.EMPTY;
        counter(
                "node_lock_waits",
                "Waits for a locked conversation group",
                none,
                snapshot.lockWaits().count());
        counter(
                "node_lock_wait_seconds",
                "Time spent in those waits",
                none,
                seconds(snapshot.lockWaits().time()));
        gauge(
                "node_lock_waiters",
                "Transactions that wait for a group now",
                none,
                snapshot.lockWaits().waiting());
    }

    private void gauge(String name, String help, Labels labels, Number value) {
        gauges.computeIfAbsent(
                        name,
                        unused -> GaugeSnapshot.builder().name(PREFIX + name).help(help))
                .dataPoint(GaugeSnapshot.GaugeDataPointSnapshot.builder()
                        .labels(labels)
                        .value(value.doubleValue())
                        .build());
    }

    /** The writer adds {@code _total} to the name. It refuses a negative value, so that is shown as zero. */
    private void counter(String name, String help, Labels labels, Number value) {
        counters.computeIfAbsent(
                        name,
                        unused -> CounterSnapshot.builder().name(PREFIX + name).help(help))
                .dataPoint(CounterSnapshot.CounterDataPointSnapshot.builder()
                        .labels(labels)
                        .value(Math.max(0, value.doubleValue()))
                        .build());
    }

    private String write() {
        MetricSnapshots.Builder metrics = MetricSnapshots.builder();
        gauges.values().forEach(gauge -> metrics.metricSnapshot(gauge.build()));
        counters.values().forEach(counter -> metrics.metricSnapshot(counter.build()));
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            PrometheusTextFormatWriter.create().write(text, metrics.build());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString(StandardCharsets.UTF_8);
    }
}
