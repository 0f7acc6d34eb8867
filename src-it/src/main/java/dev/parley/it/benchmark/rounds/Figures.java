package dev.parley.it.benchmark.rounds;

import java.util.List;

/** The benchmark's arithmetic. */
public final class Figures {
    private Figures() {}

    public static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    /** By nearest rank. */
    public static double percentile(List<Double> values, int percent) {
        return values.stream().sorted().toList().get((values.size() * percent + 99) / 100 - 1);
    }

    public static double ratio(double value, double base) {
        return Math.round(100 * value / base) / 100.0;
    }
}
