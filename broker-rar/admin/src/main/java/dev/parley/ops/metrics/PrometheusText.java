package dev.parley.ops.metrics;

import dev.parley.engine.model.Removal;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;

/** Writes a snapshot for Prometheus. Each has a registry of its own, so a dropped queue leaves nothing behind. */
final class PrometheusText {

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    private PrometheusText() {}

    static String of(Snapshot snapshot) {
        PrometheusText text = new PrometheusText();
        try {
            snapshot.queues().forEach(text::addQueue);
            text.addBroker(snapshot);
            text.addNode(snapshot);
            return text.registry.scrape();
        } finally {
            text.registry.close();
        }
    }

    static double seconds(Duration duration) {
        return duration.toMillis() / 1000.0;
    }

    private void addQueue(Snapshot.QueueFigures queue) {
        Tags tags = Tags.of("queue", queue.name());
        gauge("queue.enabled", "1 if the queue is enabled, else 0", tags, queue.enabled() ? 1 : 0);
        gauge("queue.messages", "Messages that wait in the queue", tags, queue.depth());
        gauge("queue.oldest.age.seconds", "Age of the oldest that waits", tags, seconds(queue.oldestAge()));
        gauge("queue.delayed.messages", "Messages whose delivery time has not come", tags, queue.delayed());
        counter("queue.arrivals", "Messages that have entered the queue", tags, queue.arrivals());
        counter("queue.departures", "Messages that have left the queue, for any reason", tags, queue.departures());
        counter("node.receipts", "Messages that this node has received and committed", tags, queue.receipts());
        counter("node.rollbacks", "Transactions of this node that received and rolled back", tags, queue.rollbacks());
    }

    private void addBroker(Snapshot snapshot) {
        Snapshot.Backlog backlog = snapshot.transmission();
        gauge("transmission.messages", "Messages in the transmission queue", Tags.empty(), backlog.depth());
        gauge(
                "transmission.oldest.age.seconds",
                "Age of the oldest in transmission",
                Tags.empty(),
                seconds(backlog.oldestAge()));
        gauge("branches.in.doubt", "Prepared branches that are overdue", Tags.empty(), snapshot.branchesInDoubt());
        snapshot.removals().forEach((reason, count) -> {
            if (reason == Removal.SET_ASIDE) {
                counter("messages.set.aside", "Messages kept as skipped messages or dead letters", Tags.empty(), count);
            } else {
                counter(
                        "messages.destroyed",
                        "Messages destroyed unreceived, by reason",
                        Tags.of("reason", reason.name()),
                        count);
            }
        });
        snapshot.endpoints()
                .forEach((state, count) ->
                        gauge("endpoints", "Sides of dialogs, by state", Tags.of("state", state.name()), count));
    }

    private void addNode(Snapshot snapshot) {
        Tags none = Tags.empty();
        counter(
                "node.lock.waits",
                "Waits for a locked conversation group",
                none,
                snapshot.lockWaits().count());
        counter(
                "node.lock.wait.seconds",
                "Time spent in those waits",
                none,
                seconds(snapshot.lockWaits().time()));
        gauge(
                "node.lock.waiters",
                "Transactions that wait for a group now",
                none,
                snapshot.lockWaits().waiting());
    }

    private void gauge(String name, String help, Tags tags, Number value) {
        Gauge.builder("parley." + name, () -> value)
                .description(help)
                .tags(tags)
                .register(registry);
    }

    private void counter(String name, String help, Tags tags, Number value) {
        Counter.builder("parley." + name)
                .description(help)
                .tags(tags)
                .register(registry)
                .increment(value.doubleValue());
    }
}
