package dev.parley.it.benchmark.measurement;

import dev.parley.it.benchmark.app.JmsSink;
import dev.parley.it.benchmark.app.ParleySink;
import dev.parley.it.benchmark.deployment.Application;
import dev.parley.it.benchmark.deployment.JmsSide;
import dev.parley.it.benchmark.deployment.Journal;
import dev.parley.it.benchmark.deployment.ParleySide;
import dev.parley.it.benchmark.deployment.TunedServers;
import dev.parley.it.benchmark.rounds.Figures;
import dev.parley.it.benchmark.rounds.Plan;
import dev.parley.it.server.Management;
import dev.parley.it.server.WildFly;
import dev.parley.testing.PostgresServer;
import jakarta.json.Json;
import jakarta.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The CPU that a server and its database use while a hundred message-driven beans have nothing to do. */
public final class IdleCost {
    private static final int BEANS = 100;
    private static final int READERS = 8;
    private static final String NAME = "idle";

    private final Plan plan;
    private final List<JsonObject> rows = new ArrayList<>();

    private IdleCost(Plan plan) {
        this.plan = plan;
    }

    public static List<JsonObject> measure(Plan plan) {
        IdleCost cost = new IdleCost(plan);
        try (WildFly server = new WildFly("benchmark-idle")) {
            Supplier<Stream<Long>> processes = () -> Stream.of(server.pid());
            Journal journal =
                    TunedServers.start(server, IdleCost::lengthenWorkQueue).get(0);
            cost.watch("No beans", processes);
            deployParley(server);
            cost.watch("Parley, embedded", processes);
            server.management().undeploy(NAME + ".war");
            cost.watch(
                    JmsSide.artemis(server, new Application(JmsSink.class, Map.of()), journal, NAME, READERS, BEANS)
                            .label(),
                    processes);
        }
        try (PostgresServer postgres = new PostgresServer();
                WildFly server = new WildFly("benchmark-idle-postgres")) {
            TunedServers.start(ParleySide.on(postgres, server), management -> {});
            deployParley(server);
            cost.watch(
                    "Parley and PostgreSQL",
                    () -> Stream.concat(
                            Stream.of(server.pid()),
                            postgres.query("SELECT pid FROM pg_stat_activity").stream()
                                    .map(Long::valueOf)));
        }
        return cost.rows;
    }

    /** Artemis starts each bean as a task, and the stock queue has no room for a hundred. */
    private static void lengthenWorkQueue(Management server) {
        server.write("/subsystem=jca/workmanager=default/short-running-threads=default", "queue-length", 2 * BEANS);
    }

    private static void deployParley(WildFly server) {
        List<String> queues =
                IntStream.range(0, BEANS).mapToObj(bean -> NAME + bean).toList();
        ParleySide.deploy(
                server,
                NAME,
                ParleySide.archive(
                        new Application(ParleySink.class, Map.of()),
                        NAME,
                        queues.stream()
                                .<Map<String, ?>>map(queue -> ParleySide.activation(queue, READERS, 1))
                                .toList(),
                        queues.stream().map(ParleySide::service).collect(Collectors.joining())));
    }

    /** A process's CPU time comes in ticks of 10 ms, so a round is twice as long as elsewhere. */
    private void watch(String label, Supplier<Stream<Long>> pids) {
        rest(plan.warmingUpAtMost(15).warmUpSeconds());
        List<ProcessHandle> processes =
                pids.get().flatMap(pid -> ProcessHandle.of(pid).stream()).toList();
        List<Double> shares = new ArrayList<>();
        for (int round = 0; round < plan.rounds(); round++) {
            Map<ProcessHandle, Long> before = new HashMap<>();
            processes.forEach(process -> before.put(process, cpuNanos(process)));
            long nanos = rest(2 * plan.roundSeconds());
            long used = before.entrySet().stream()
                    .mapToLong(was -> Math.max(0, cpuNanos(was.getKey()) - was.getValue()))
                    .sum();
            shares.add(Figures.ratio(100.0 * used, (double) nanos));
        }
        double median = Figures.median(shares);
        System.out.printf(
                Locale.ROOT,
                "  %-24s %.1f%% of a core  (%.1f to %.1f)%n",
                label,
                median,
                Collections.min(shares),
                Collections.max(shares));
        rows.add(Json.createObjectBuilder()
                .add("contender", label)
                .add("percentOfOneCore", median)
                .build());
    }

    private static long cpuNanos(ProcessHandle process) {
        return process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos();
    }

    /** Returns the nanoseconds that it took. */
    private static long rest(double seconds) {
        long start = System.nanoTime();
        LockSupport.parkNanos((long) (seconds * 1e9));
        return System.nanoTime() - start;
    }
}
