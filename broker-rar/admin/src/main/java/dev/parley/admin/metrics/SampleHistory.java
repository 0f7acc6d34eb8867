package dev.parley.admin.metrics;

import dev.parley.engine.inspect.MetricsSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The latest samples, spaced out and bounded in memory. Thread-safe. */
final class SampleHistory {

    static final Duration INTERVAL = Duration.ofSeconds(10);

    private static final int MOST_SAMPLES = 360;

    /** With very many queues, fewer samples are kept. */
    private static final int MOST_QUEUE_FIGURES = 100_000;

    private final Deque<MetricsSnapshot> samples = new ArrayDeque<>();

    /**
     * Whether the interval has passed, in either direction, so that setting the clock back does not stop the sampling.
     */
    synchronized boolean isDue(Instant now) {
        return samples.isEmpty()
                || Duration.between(samples.getLast().takenAt(), now).abs().compareTo(INTERVAL) >= 0;
    }

    /** Keeps the snapshot if a sample is due. */
    synchronized void offer(MetricsSnapshot snapshot) {
        if (isDue(snapshot.takenAt())) {
            samples.removeIf(sample -> sample.takenAt().isAfter(snapshot.takenAt()));
            int most = Math.min(
                    MOST_SAMPLES, 2 + MOST_QUEUE_FIGURES / (snapshot.queues().size() + 1));
            while (samples.size() >= most) {
                samples.removeFirst();
            }
            samples.add(snapshot);
        }
    }

    synchronized List<MetricsSnapshot> samples() {
        return List.copyOf(samples);
    }
}
