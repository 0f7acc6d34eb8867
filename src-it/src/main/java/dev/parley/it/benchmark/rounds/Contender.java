package dev.parley.it.benchmark.rounds;

import dev.parley.it.benchmark.app.Payload;
import jakarta.json.Json;
import jakarta.json.JsonObjectBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** One of the things that are compared, and its rates so far. */
public final class Contender {
    /** Handles and checks so many messages in each group, and returns the messages per second. */
    public interface Round {
        double run(int perGroup);
    }

    private static final int FEWEST_PER_GROUP = 5;

    private final String label;
    private final Round round;
    private final List<Double> rates = new ArrayList<>();
    private double lastRate;

    public Contender(String label, Round round) {
        this.label = label;
        this.round = round;
    }

    /** Runs a round that does not count, and that should last about so long. It is checked all the same. */
    public double rehearse(double seconds) {
        lastRate = round.run(Math.max(FEWEST_PER_GROUP, (int) (lastRate * seconds / Payload.GROUPS)));
        return lastRate;
    }

    void measure(double seconds) {
        rates.add(rehearse(seconds));
    }

    /** Messages per second. */
    double median() {
        return Figures.median(rates);
    }

    /** Prints its rates, and returns them for a report. */
    public JsonObjectBuilder report() {
        System.out.printf(
                Locale.ROOT,
                "  %-36s %,7.0f /s  (%,.0f to %,.0f)%n",
                label,
                median(),
                Collections.min(rates),
                Collections.max(rates));
        return Json.createObjectBuilder()
                .add("contender", label)
                .add("perSecond", Math.round(median()))
                .add("least", Math.round(Collections.min(rates)))
                .add("most", Math.round(Collections.max(rates)));
    }
}
