package dev.parley.it.benchmark;

import static java.util.Objects.requireNonNull;

import dev.parley.it.server.Build;
import dev.parley.it.server.Management;
import dev.parley.it.server.WildFly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs the scenarios, prints their rates, and writes {@code target/benchmark.json}. */
public final class Benchmark {
    private static final Map<String, Supplier<Scenario>> SCENARIOS = new TreeMap<>(Map.of("reply", ReplyScenario::new));
    private static final List<Integer> READERS = List.of(1, 8);

    private final Plan plan;

    private Benchmark(Plan plan) {
        this.plan = plan;
    }

    public static void main(String[] args) throws IOException {
        Plan plan = Plan.of(System.getProperties(), SCENARIOS.keySet());
        Path report = Build.target().resolve("benchmark.json");
        Files.deleteIfExists(report);
        System.out.printf(
                "Java %s on %d cores; %d round(s) of about %s s after %s s of warm-up%n",
                Runtime.version(),
                Runtime.getRuntime().availableProcessors(),
                plan.rounds(),
                plan.roundSeconds(),
                plan.warmUpSeconds());
        List<Row> rows = plan.scenarios().stream()
                .map(new Benchmark(plan)::run)
                .flatMap(List::stream)
                .toList();
        Files.writeString(
                report,
                rows.stream().map(row -> "  " + row.toJson()).collect(Collectors.joining(",\n", "[\n", "\n]\n")));
        System.out.printf("%nEvery round handled each message once and in order. The medians are in %s%n", report);
    }

    private List<Row> run(String name) {
        try (Scenario scenario = requireNonNull(SCENARIOS.get(name)).get();
                WildFly server = new WildFly("benchmark-" + name)) {
            System.out.printf("%n%s: starting WildFly%n", name);
            scenario.prepare(server);
            List<Journal> journals = startTuned(server);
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
    private static List<Journal> startTuned(WildFly server) {
        Management management = server.start().management();
        management.write("/subsystem=transactions", "use-journal-store", true);
        management.write("/subsystem=transactions", "journal-store-enable-async-io", true);
        Stream.of(Journal.values()).forEach(journal -> journal.addTo(management));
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
