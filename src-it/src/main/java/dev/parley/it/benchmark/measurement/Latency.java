package dev.parley.it.benchmark.measurement;

import dev.parley.it.benchmark.app.JmsReplier;
import dev.parley.it.benchmark.app.ParleyReplier;
import dev.parley.it.benchmark.deployment.Application;
import dev.parley.it.benchmark.deployment.Deployment;
import dev.parley.it.benchmark.deployment.JmsSide;
import dev.parley.it.benchmark.deployment.Journal;
import dev.parley.it.benchmark.deployment.ParleySide;
import dev.parley.it.benchmark.deployment.TunedServers;
import dev.parley.it.benchmark.rounds.Figures;
import dev.parley.it.benchmark.rounds.Plan;
import dev.parley.it.server.WildFly;
import dev.parley.testing.PostgresServer;
import jakarta.json.Json;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The time from a sender's commit to the listener of an idle queue. */
public final class Latency {
    private static final int READERS = 8;
    private static final int SAMPLES_PER_GROUP = 4;

    private Latency() {}

    public static List<JsonObject> measure(Plan plan) {
        List<JsonObject> rows = new ArrayList<>();
        try (WildFly server = new WildFly("benchmark-latency")) {
            rows.addAll(compare("embedded", server, plan));
        }
        try (PostgresServer postgres = new PostgresServer();
                WildFly server = new WildFly("benchmark-latency-postgres")) {
            rows.addAll(compare("postgres", ParleySide.on(postgres, server), plan));
        }
        return rows;
    }

    private static List<JsonObject> compare(String store, WildFly server, Plan plan) {
        List<Journal> journals = TunedServers.start(server, management -> {});
        Map<Deployment, List<List<Double>>> samples = new LinkedHashMap<>();
        samples.put(
                ParleySide.deploy(server, new Application(ParleyReplier.class, Map.of()), READERS, 1),
                new ArrayList<>());
        journals.forEach(journal -> samples.put(
                JmsSide.artemis(server, new Application(JmsReplier.class, Map.of()), journal, READERS),
                new ArrayList<>()));
        plan.warmingUpAtMost(20)
                .warmUp(samples.keySet().stream().map(Deployment::contender).toList());
        // An idle queue takes other paths than a backlog, and they too need compiling.
        plan.warmingUpAtMost(40).warmUp(() -> samples.keySet().forEach(Latency::sample));
        plan.takeTurns(samples.entrySet(), side -> side.getValue().add(sample(side.getKey())));
        return samples.entrySet().stream()
                .map(entry -> report(store, entry.getKey(), entry.getValue()))
                .toList();
    }

    private static List<Double> sample(Deployment deployment) {
        deployment.call("expect", SAMPLES_PER_GROUP);
        List<Double> micros = deployment
                .call("trickle", SAMPLES_PER_GROUP)
                .lines()
                .map(Double::valueOf)
                .toList();
        deployment.finish();
        return micros;
    }

    private static JsonObject report(String store, Deployment deployment, List<List<Double>> rounds) {
        JsonObjectBuilder row = Json.createObjectBuilder().add("store", store).add("contender", deployment.label());
        System.out.printf("  %-9s %-24s", store, deployment.label());
        for (int percent : List.of(50, 99)) {
            List<Double> micros = rounds.stream()
                    .map(round -> Figures.percentile(round, percent))
                    .toList();
            long median = Math.round(Figures.median(micros));
            long least = Math.round(Collections.min(micros));
            long most = Math.round(Collections.max(micros));
            System.out.printf(Locale.ROOT, "  p%d %,6d us (%,d to %,d)", percent, median, least, most);
            row.add("p" + percent + "Microseconds", median)
                    .add("p" + percent + "Least", least)
                    .add("p" + percent + "Most", most);
        }
        System.out.println();
        return row.add("samples", rounds.stream().mapToInt(List::size).sum()).build();
    }
}
