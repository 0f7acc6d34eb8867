package dev.parley.it.benchmark.rounds;

import jakarta.json.JsonObject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.function.Consumer;

/** What to run and for how long, as given on Maven's command line. */
public record Plan(List<String> scenarios, int rounds, double roundSeconds, double warmUpSeconds) {
    public static final List<Integer> READERS = List.of(1, 8);

    public static Plan of(Properties options, Collection<String> known, List<String> usual) {
        String scenario = options.getProperty("scenario", "");
        List<String> scenarios = scenario.isEmpty() ? usual : List.of(scenario.split(",", -1));
        if (!known.containsAll(scenarios)) {
            throw new IllegalArgumentException(
                    "-Dscenario takes some of " + known + " between commas, not '" + scenario + "'");
        }
        return new Plan(
                scenarios,
                (int) number(options, "rounds", "[1-9][0-9]{0,3}", "a whole number from 1"),
                seconds(options, "roundSeconds"),
                seconds(options, "warmUpSeconds"));
    }

    public void warmUp(List<Contender> contenders) {
        warmUp(() -> contenders.forEach(contender -> contender.rehearse(roundSeconds)));
    }

    public void warmUp(Runnable round) {
        long end = System.nanoTime() + (long) (warmUpSeconds * 1e9);
        do {
            round.run();
        } while (System.nanoTime() - end < 0);
    }

    /** Shortens the warm-up, for work that the JIT compiler finishes sooner than two whole brokers. */
    public Plan warmingUpAtMost(double seconds) {
        return new Plan(scenarios, rounds, roundSeconds, Math.min(seconds, warmUpSeconds));
    }

    public void measure(List<Contender> contenders) {
        takeTurns(contenders, contender -> contender.measure(roundSeconds));
    }

    /** Each round starts with the next contender, so that drift favours none. */
    public <T> void takeTurns(Collection<T> contenders, Consumer<T> turn) {
        List<T> turns = new ArrayList<>(contenders);
        for (int round = 0; round < rounds; round++) {
            turns.forEach(turn);
            Collections.rotate(turns, -1);
        }
    }

    /** Measures and prints them, each with its ratio to the last. */
    public List<JsonObject> compare(String title, List<Contender> contenders) {
        measure(contenders);
        double base = contenders.get(contenders.size() - 1).median();
        System.out.printf(
                Locale.ROOT,
                "%n%s: %.2f x%n",
                title,
                Figures.ratio(contenders.get(0).median(), base));
        return contenders.stream()
                .map(contender -> contender
                        .report()
                        .add("case", title)
                        .add("ratio", Figures.ratio(contender.median(), base))
                        .build())
                .toList();
    }

    private static double seconds(Properties options, String name) {
        return number(options, name, "[0-9]+(\\.[0-9]+)?", "a number of seconds");
    }

    private static double number(Properties options, String name, String pattern, String expected) {
        String value = options.getProperty(name, "");
        if (!value.matches(pattern)) {
            throw new IllegalArgumentException("-D" + name + " takes " + expected + ", not '" + value + "'");
        }
        return Double.parseDouble(value);
    }
}
