package dev.parley.admin.metrics;

import dev.parley.admin.FailedMessage;
import dev.parley.admin.FailureGroup;
import dev.parley.admin.Failures;
import dev.parley.engine.inspect.MetricsSnapshot;
import java.util.EnumMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * How many messages wait for an operator.
 *
 * @param queues by the queue that they were meant for, which is empty for a service that is not on this broker. Every
 *     queue has an entry, and each entry has every place
 * @param complete false if a limit has left messages uncounted
 */
record FailedCounts(Map<String, Map<FailedMessage.Place, Long>> queues, boolean complete) {
    static FailedCounts of(Failures failures, MetricsSnapshot snapshot) {
        Map<String, Map<FailedMessage.Place, Long>> queues = new TreeMap<>();
        snapshot.queues().forEach(queue -> queues.put(queue.name(), zeros()));
        for (FailureGroup group : failures.groups()) {
            queues.computeIfAbsent(group.queue().orElse(""), unused -> zeros())
                    .replaceAll((place, count) -> count + group.count(place));
        }
        return new FailedCounts(queues, failures.isComplete());
    }

    private static Map<FailedMessage.Place, Long> zeros() {
        Map<FailedMessage.Place, Long> places = new EnumMap<>(FailedMessage.Place.class);
        Stream.of(FailedMessage.Place.values()).forEach(place -> places.put(place, 0L));
        return places;
    }
}
