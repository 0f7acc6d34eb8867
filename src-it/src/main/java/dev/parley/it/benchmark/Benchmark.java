package dev.parley.it.benchmark;

import static java.util.Objects.requireNonNull;

import dev.parley.it.benchmark.deployment.Journal;
import dev.parley.it.benchmark.deployment.TunedServers;
import dev.parley.it.benchmark.measurement.Ceilings;
import dev.parley.it.benchmark.measurement.DeepBacklog;
import dev.parley.it.benchmark.measurement.Endurance;
import dev.parley.it.benchmark.measurement.FlatCost;
import dev.parley.it.benchmark.measurement.Growth;
import dev.parley.it.benchmark.measurement.IdleCost;
import dev.parley.it.benchmark.measurement.Latency;
import dev.parley.it.benchmark.measurement.SqlSend;
import dev.parley.it.benchmark.measurement.TypedHandlers;
import dev.parley.it.benchmark.measurement.WholeDialogs;
import dev.parley.it.benchmark.rounds.Chart;
import dev.parley.it.benchmark.rounds.Plan;
import dev.parley.it.benchmark.rounds.Row;
import dev.parley.it.benchmark.scenario.AmqpScenario;
import dev.parley.it.benchmark.scenario.DatabaseScenario;
import dev.parley.it.benchmark.scenario.FileLogScenario;
import dev.parley.it.benchmark.scenario.JmsScenario;
import dev.parley.it.benchmark.scenario.RemoteScenario;
import dev.parley.it.benchmark.scenario.ReplyScenario;
import dev.parley.it.benchmark.scenario.Scenario;
import dev.parley.it.benchmark.scenario.Sides;
import dev.parley.it.benchmark.scenario.StockScenario;
import dev.parley.it.server.Build;
import dev.parley.it.server.WildFly;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Runs the scenarios, prints their figures, and writes them to {@code target}. */
public final class Benchmark {
    /** These run only when they are named. */
    private static final Set<String> LONG = Set.of("reply-file-log", "xa-file-log", "backlog", "growth", "endurance");

    /** A scenario's own rows have warmed up most of the code of its further measures. */
    private static final double FURTHER_WARM_UP_SECONDS = 30;

    private final Plan plan;
    private final List<Row> table = new ArrayList<>();

    private Benchmark(Plan plan) {
        this.plan = plan;
    }

    public static void main(String[] args) throws IOException {
        Map<String, Function<Benchmark, List<JsonObject>>> known = scenarios();
        List<String> usual =
                known.keySet().stream().filter(name -> !LONG.contains(name)).toList();
        Plan plan = Plan.of(System.getProperties(), known.keySet(), usual);
        System.out.printf(
                "Java %s on %d cores; %d round(s) of about %s s after %s s of warm-up%n",
                Runtime.version(),
                Runtime.getRuntime().availableProcessors(),
                plan.rounds(),
                plan.roundSeconds(),
                plan.warmUpSeconds());
        Benchmark benchmark = new Benchmark(plan);
        // A run without rows for the table leaves the last one in place.
        if (plan.scenarios().stream().anyMatch(compared()::containsKey)) {
            benchmark.writeTable();
        }
        for (String name : plan.scenarios()) {
            System.out.printf("%n%s: starting%n", name);
            write(name + ".json", requireNonNull(known.get(name)).apply(benchmark));
            if (compared().containsKey(name)) {
                benchmark.writeTable();
            }
        }
        // A job of growth that fails its checks does not stop the run.
        String checked = plan.scenarios().contains("growth")
                ? ""
                : "Every round handled each message once, and in order where that is promised. ";
        System.out.printf("%n%sThe figures are in %s%n", checked, Build.target());
    }

    /** The scenarios of the table. */
    private static Map<String, Supplier<Scenario>> compared() {
        Map<String, Supplier<Scenario>> compared = new LinkedHashMap<>();
        compared.put("reply", ReplyScenario::new);
        compared.put("xa", Benchmark::xa);
        compared.put("shared", () -> new DatabaseScenario(DatabaseScenario.Store.SHARED_DATASOURCE, 1));
        compared.put("shared-batch", () -> new DatabaseScenario(DatabaseScenario.Store.SHARED_DATASOURCE, 10));
        compared.put("postgres-xa", () -> new DatabaseScenario(DatabaseScenario.Store.OWN_CONNECTIONS, 1));
        compared.put("jms", JmsScenario::new);
        compared.put("remote", RemoteScenario::new);
        compared.put("amqp", AmqpScenario::new);
        return compared;
    }

    private static Scenario xa() {
        return new DatabaseScenario(DatabaseScenario.Store.EMBEDDED, 1);
    }

    /** Compared in the same way, but kept out of the table. */
    private static Map<String, Supplier<Scenario>> references() {
        Map<String, Supplier<Scenario>> references = new LinkedHashMap<>();
        references.put("stock", StockScenario::new);
        references.put("reply-file-log", () -> new FileLogScenario(new ReplyScenario()));
        references.put("xa-file-log", () -> new FileLogScenario(xa()));
        return references;
    }

    private static Map<String, Function<Benchmark, List<JsonObject>>> scenarios() {
        Map<String, Function<Benchmark, List<JsonObject>>> all = new LinkedHashMap<>();
        compared()
                .forEach((name, scenario) ->
                        all.put(name, benchmark -> benchmark.compare(name, scenario.get(), benchmark.table)));
        references()
                .forEach((name, scenario) ->
                        all.put(name, benchmark -> benchmark.compare(name, scenario.get(), new ArrayList<>())));
        all.put("ceilings", benchmark -> Ceilings.measure(benchmark.plan));
        all.put("latency", benchmark -> Latency.measure(benchmark.plan));
        all.put("idle", benchmark -> IdleCost.measure(benchmark.plan));
        all.put("dialogs", benchmark -> WholeDialogs.measure(benchmark.plan));
        all.put("typed", benchmark -> TypedHandlers.measure(benchmark.plan));
        all.put("sql-send", benchmark -> SqlSend.measure(benchmark.plan));
        all.put("backlog", benchmark -> DeepBacklog.measure(benchmark.plan));
        all.put("flat-cost", benchmark -> FlatCost.measure(benchmark.plan));
        all.put("growth", benchmark -> Growth.measure(benchmark.plan, System.getProperty("jobs", "")));
        all.put("endurance", benchmark -> Endurance.measure(benchmark.plan));
        return all;
    }

    private List<JsonObject> compare(String name, Scenario scenario, List<Row> results) {
        try (scenario;
                WildFly server = new WildFly("benchmark-" + name)) {
            List<Journal> journals = scenario.start(server);
            List<Row> rows = rows(name, scenario, server, journals);
            List<JsonObject> report = new ArrayList<>(measure(plan, rows));
            scenario.furtherMeasures()
                    .forEach((title, sides) -> report.addAll(measure(
                            plan.warmingUpAtMost(FURTHER_WARM_UP_SECONDS), rows(title, sides, server, journals))));
            scenario.checkAfterwards();
            TunedServers.stopIfProfiled(server);
            results.addAll(rows);
            return report;
        }
    }

    private static List<Row> rows(String name, Sides sides, WildFly server, List<Journal> journals) {
        return Plan.READERS.stream()
                .map(readers -> new Row(
                        name,
                        readers,
                        sides.parley(server, readers),
                        journals.stream()
                                .map(journal -> sides.artemis(server, journal, readers))
                                .toList()))
                .toList();
    }

    private static List<JsonObject> measure(Plan plan, List<Row> rows) {
        plan.warmUp(rows.stream().flatMap(Row::rehearsals).toList());
        List<JsonObject> report = new ArrayList<>();
        for (Row row : rows) {
            plan.measure(row.contenders());
            report.addAll(row.report());
        }
        return report;
    }

    private void writeTable() throws IOException {
        List<JsonObject> rows = table.stream().map(Row::toJson).toList();
        write("benchmark.json", rows);
        Files.writeString(Build.target().resolve("benchmark.svg"), Chart.of(rows));
    }

    private static void write(String file, List<JsonObject> rows) throws IOException {
        Files.writeString(
                Build.target().resolve(file),
                rows.stream().map(row -> "  " + row).collect(Collectors.joining(",\n", "[\n", "\n]\n")));
    }
}
