package dev.parley.it.benchmark.growth;

import dev.parley.it.benchmark.rounds.Figures;
import jakarta.json.Json;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonReader;
import java.io.StringReader;
import java.util.Locale;

/** One row of the report, as it goes into {@code growth.json}. A job that fails has one row, with its failure. */
public record GrowthRow(JsonObject json) {
    public static final String HEADING = """
            | Store | Job | Work | Usual size | Cost | At ten times | Ratio | Limit | Rule | Peak heap, MiB |
            |---|---|---|---|---|---|---|---|---|---|""";

    static GrowthRow of(StoreKind store, Job job, String work, Cost usual, Cost tenfold) {
        double ratio = Figures.ratio(tenfold.amount(), usual.amount());
        return new GrowthRow(start(store, job)
                .add("work", work)
                .add("unit", usual.unit())
                .add("usual", Figures.ratio(usual.amount(), 1))
                .add("tenfold", Figures.ratio(tenfold.amount(), 1))
                .add("ratio", ratio)
                .add("limit", usual.rule().limit)
                .add("keepsRule", ratio <= usual.rule().limit)
                .add("peakHeapMiB", Math.max(usual.heapBytes(), tenfold.heapBytes()) >> 20)
                .build());
    }

    public static GrowthRow failed(StoreKind store, Job job, Throwable failure) {
        return new GrowthRow(start(store, job)
                .add("failure", failure.toString())
                .add("keepsRule", false)
                .build());
    }

    public static GrowthRow parse(String line) {
        try (JsonReader reader = Json.createReader(new StringReader(line))) {
            return new GrowthRow(reader.readObject());
        }
    }

    public boolean keepsRule() {
        return json.getBoolean("keepsRule");
    }

    public String job() {
        return json.getString("job");
    }

    /** As a line of a Markdown table under {@link #HEADING}. */
    public String line() {
        String start = "| " + json.getString("store") + " | `" + job() + "` | ";
        if (json.containsKey("failure")) {
            return start + json.getString("failure").replaceAll("[|\\s]+", " ") + " | | | | | | **failed** | |";
        }
        return start
                + String.format(
                        Locale.ROOT,
                        "%s | %,d | %,.1f %s | %,.1f | %.1f | %d | %s | %d |",
                        json.getString("work"),
                        json.getInt("size"),
                        number("usual"),
                        json.getString("unit"),
                        number("tenfold"),
                        number("ratio"),
                        json.getInt("limit"),
                        keepsRule() ? "kept" : "**broken**",
                        json.getInt("peakHeapMiB"));
    }

    private double number(String name) {
        return json.getJsonNumber(name).doubleValue();
    }

    private static JsonObjectBuilder start(StoreKind store, Job job) {
        return Json.createObjectBuilder()
                .add("store", store.label())
                .add("job", job.name())
                .add("size", job.size());
    }
}
