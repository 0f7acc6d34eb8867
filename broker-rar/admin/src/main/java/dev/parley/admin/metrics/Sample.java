package dev.parley.admin.metrics;

import java.util.Map;

/**
 * One value of one metric.
 *
 * @param name as Prometheus has it, without the {@code _total} of a counter
 */
public record Sample(String name, Kind kind, String help, Map<String, String> labels, double value) {
    /** A counter only grows, and a gauge goes both ways. */
    public enum Kind {
        GAUGE,
        COUNTER
    }
}
