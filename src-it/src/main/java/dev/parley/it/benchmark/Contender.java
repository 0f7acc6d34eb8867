package dev.parley.it.benchmark;

import dev.parley.it.benchmark.app.Payload;
import dev.parley.it.server.Http;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** One broker with one number of readers, deployed and ready to run rounds. */
final class Contender {
    /** Holds back or lets through the messages on their way to the listener. */
    interface Gate {
        void set(boolean open);
    }

    private static final int FEWEST_PER_GROUP = 5;

    private final String label;
    private final Http http;
    private final String application;
    private final Gate gate;
    private final List<Double> rates = new ArrayList<>();
    private double lastRate;

    Contender(String label, Http http, String application, Gate gate) {
        this.label = label;
        this.http = http;
        this.application = application;
        this.gate = gate;
    }

    /** Runs a round that does not count, with a backlog that should last about so long. It is checked all the same. */
    void rehearse(double seconds) {
        int perGroup = Math.max(FEWEST_PER_GROUP, (int) (lastRate * seconds / Payload.GROUPS));
        gate.set(false);
        call("load?perGroup=" + perGroup);
        gate.set(true);
        lastRate = Double.parseDouble(call("finish"));
    }

    void measure(double seconds) {
        rehearse(seconds);
        rates.add(lastRate);
    }

    /** Messages per second. */
    double median() {
        return median(rates);
    }

    static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%-24s %,7.0f /s  (%,.0f to %,.0f)",
                label,
                median(),
                Collections.min(rates),
                Collections.max(rates));
    }

    private String call(String step) {
        return Http.body(http.post("/" + application + "/" + step, ""));
    }
}
