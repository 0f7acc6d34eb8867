package dev.parley.it.benchmark;

import static java.util.Objects.requireNonNull;

import dev.parley.it.server.Build;
import dev.parley.it.server.Management;
import dev.parley.it.server.WildFly;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs the scenarios, prints their rates, and writes {@code target/benchmark.json}. */
public final class Benchmark {
    private static final Map<String, Supplier<Scenario>> SCENARIOS = new TreeMap<>(Map.of(
            "reply",
            ReplyScenario::new,
            "xa",
            () -> new DatabaseScenario(DatabaseScenario.Store.EMBEDDED, 1),
            "shared",
            () -> new DatabaseScenario(DatabaseScenario.Store.SHARED_DATASOURCE, 1),
            "shared-batch",
            () -> new DatabaseScenario(DatabaseScenario.Store.SHARED_DATASOURCE, 10),
            "postgres-xa",
            () -> new DatabaseScenario(DatabaseScenario.Store.OWN_CONNECTIONS, 1)));
    private static final List<Integer> READERS = List.of(1, 8);

    private final Plan plan;

    private Benchmark(Plan plan) {
        this.plan = plan;
    }

    public static void main(String[] args) throws IOException {
        Set<String> known = new TreeSet<>(SCENARIOS.keySet());
        known.add(FlatCost.NAME);
        Plan plan = Plan.of(System.getProperties(), known);
        Path report = Build.target().resolve("benchmark.json");
        Path flatCost = report.resolveSibling("flat-cost.json");
        Files.deleteIfExists(report);
        Files.deleteIfExists(flatCost);
        System.out.printf(
                "Java %s on %d cores; %d round(s) of about %s s after %s s of warm-up%n",
                Runtime.version(),
                Runtime.getRuntime().availableProcessors(),
                plan.rounds(),
                plan.roundSeconds(),
                plan.warmUpSeconds());
        List<String> rates =
                plan.scenarios().stream().filter(SCENARIOS::containsKey).toList();
        if (!rates.isEmpty()) {
            Benchmark benchmark = new Benchmark(plan);
            write(
                    report,
                    rates.stream()
                            .flatMap(name -> benchmark.run(name).stream())
                            .map(Row::toJson)
                            .toList());
            System.out.printf("%nEvery round handled each message once and in order. The medians are in %s%n", report);
        }
        if (plan.scenarios().contains(FlatCost.NAME)) {
            write(flatCost, FlatCost.measure(plan));
            System.out.printf("%nThe medians are in %s%n", flatCost);
        }
    }

    private static void write(Path report, List<JsonObject> rows) throws IOException {
        Files.writeString(
                report, rows.stream().map(row -> "  " + row).collect(Collectors.joining(",\n", "[\n", "\n]\n")));
    }

    private List<Row> run(String name) {
        try (Scenario scenario = requireNonNull(SCENARIOS.get(name)).get();
                WildFly server = new WildFly("benchmark-" + name)) {
            System.out.printf("%n%s: starting WildFly%n", name);
            scenario.prepare(server);
            List<Journal> journals = startTuned(server, scenario);
            List<Row> rows = READERS.stream()
                    .map(readers -> new Row(
                            name,
                            readers,
                            scenario.parley(server, readers),
                            journals.stream()
                                    .map(journal -> scenario.artemis(server, journal, readers))
                                    .toList()))
                    .toList();
            System.out.println(name + ": warming up");
            warmUp(rows.stream().flatMap(row -> row.contenders().stream()).toList());
            rows.forEach(this::measure);
            return rows;
        }
    }

    /** Returns the journals that work on this machine. */
    private static List<Journal> startTuned(WildFly server, Scenario scenario) {
        Management management = server.start().management();
        management.write("/subsystem=transactions", "use-journal-store", true);
        management.write("/subsystem=transactions", "journal-store-enable-async-io", true);
        Stream.of(Journal.values()).forEach(journal -> journal.addTo(management));
        scenario.configure(management);
        server.stop();
        server.jvmOptions("-Xms2g", "-Xmx2g")
                .property("HornetqJournalEnvironmentBean.bufferFlushesPerSecond", 20_000)
                .copyIn(Build.rar())
                .start();

        List<Journal> journals = Stream.of(Journal.values())
                .filter(journal -> journal.worksIn(management))
                .toList();
        if (!journals.contains(Journal.ASYNCIO)) {
            System.out.println("Artemis cannot use libaio here, so only its NIO journal is measured");
        }
        return journals;
    }

    private void warmUp(List<Contender> contenders) {
        long end = System.nanoTime() + (long) (plan.warmUpSeconds() * 1e9);
        do {
            contenders.forEach(contender -> contender.rehearse(plan.roundSeconds()));
        } while (System.nanoTime() - end < 0);
    }

    /** The contenders take turns, and each round starts with the next one, so that drift favours none. */
    private void measure(Row row) {
        List<Contender> turns = new ArrayList<>(row.contenders());
        for (int round = 0; round < plan.rounds(); round++) {
            turns.forEach(contender -> contender.measure(plan.roundSeconds()));
            Collections.rotate(turns, -1);
        }
        row.print();
    }
}
