package dev.parley.admin.http.view;

import dev.parley.admin.CatalogInfo;
import dev.parley.admin.http.exchange.HttpStatusException;
import dev.parley.admin.metrics.Metrics;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.inspect.MetricsSnapshot;
import dev.parley.engine.inspect.MetricsSnapshot.QueueFigures;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** One queue's figures over time, ending with the present ones. */
record QueueTrend(List<Sample> samples) {

    /** A rate is taken over at least this long, because a shorter span makes it erratic. */
    private static final Duration SHORTEST_SPAN = Duration.ofSeconds(5);

    private static final int RECENT = 30;

    record Sample(Instant at, QueueFigures figures) {}

    /** One sample, which is the last of the list, with the earlier ones that its rates are worked out from. */
    record Step(List<Sample> samples) {
        Sample now() {
            return samples.get(samples.size() - 1);
        }

        double rate(ToLongFunction<QueueFigures> counter) {
            int from = samples.size() - 1;
            while (from > 0 && samples.get(from).at().isAfter(now().at().minus(SHORTEST_SPAN))) {
                from--;
            }
            Sample before = samples.get(from);
            long millis = Duration.between(before.at(), now().at()).toMillis();
            // A counter falls when a service moves to another queue.
            long more = Math.max(0, counter.applyAsLong(now().figures()) - counter.applyAsLong(before.figures()));
            return millis <= 0 ? 0 : Math.round(more * 100_000.0 / millis) / 100.0;
        }

        List<Long> recentDepths() {
            return samples.subList(Math.max(0, samples.size() - RECENT), samples.size()).stream()
                    .map(sample -> sample.figures().depth())
                    .toList();
        }
    }

    static List<QueueTrend> ofEachQueue(Metrics metrics) {
        MetricsSnapshot now = metrics.snapshot();
        Map<String, List<Sample>> byQueue = new LinkedHashMap<>();
        now.queues().forEach(queue -> byQueue.put(queue.name(), new ArrayList<>()));
        List<MetricsSnapshot> all = new ArrayList<>(metrics.history());
        all.removeIf(sample -> !sample.takenAt().isBefore(now.takenAt()));
        all.add(now);
        for (MetricsSnapshot snapshot : all) {
            for (QueueFigures queue : snapshot.queues()) {
                List<Sample> samples = byQueue.get(queue.name());
                if (samples != null) {
                    samples.add(new Sample(snapshot.takenAt(), queue));
                }
            }
        }
        return byQueue.values().stream().map(QueueTrend::new).toList();
    }

    /** Has no samples for a built-in queue that has never had a message. */
    static QueueTrend of(Metrics metrics, CatalogInfo catalog, String queue) {
        String name = QualifiedName.parse(queue).toString();
        return ofEachQueue(metrics).stream()
                .filter(trend -> trend.latest().now().figures().name().equalsIgnoreCase(name))
                .findFirst()
                .or(() -> catalog.queues().stream()
                        .filter(defined -> defined.name().equalsIgnoreCase(name))
                        .findFirst()
                        .map(unused -> new QueueTrend(List.of())))
                .orElseThrow(() -> new HttpStatusException(404, "There is no queue " + name + ". Check its name."));
    }

    Step latest() {
        return new Step(samples);
    }

    List<Step> steps() {
        return IntStream.rangeClosed(1, samples.size())
                .mapToObj(count -> new Step(samples.subList(0, count)))
                .toList();
    }
}
