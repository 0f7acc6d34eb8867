package dev.parley.it.benchmark.measurement;

import dev.parley.it.benchmark.app.CorrelationServlet;
import dev.parley.it.benchmark.deployment.Deployment;
import dev.parley.it.benchmark.deployment.JmsSide;
import dev.parley.it.benchmark.deployment.Journal;
import dev.parley.it.benchmark.deployment.ParleySide;
import dev.parley.it.benchmark.deployment.TunedServers;
import dev.parley.it.benchmark.growth.StoreKind;
import dev.parley.it.benchmark.rounds.Figures;
import dev.parley.it.benchmark.rounds.Plan;
import dev.parley.it.server.WildFly;
import dev.parley.testing.PostgresServer;
import jakarta.json.Json;
import jakarta.json.JsonObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Request and reply by {@code JMSCorrelationID} behind a backlog, on each store beside Artemis. */
final class CorrelatedReplies {
    private static final int BACKLOG = 100_000;
    private static final double LONGEST_WARM_UP_SECONDS = 15;

    /** One provider's archive, and the rates of its rounds. */
    private static final class Side {
        private final Deployment deployment;
        private final List<Double> rates = new ArrayList<>();
        private double lastRate;

        Side(Deployment deployment) {
            this.deployment = deployment;
        }

        double round(double seconds) {
            lastRate = Double.parseDouble(deployment.call("exchange", Math.max(3, (int) (lastRate * seconds))));
            return lastRate;
        }

        double median() {
            return Figures.median(rates);
        }

        String figures() {
            return String.format(
                    Locale.ROOT, "%,.0f (%,.0f to %,.0f)", median(), Collections.min(rates), Collections.max(rates));
        }
    }

    private record Result(StoreKind store, Side parley, Side artemis) {
        double ratio() {
            return Figures.ratio(parley.median(), artemis.median());
        }

        JsonObject toJson() {
            return Json.createObjectBuilder()
                    .add("store", store.label())
                    .add("job", "artemis")
                    .add("size", BACKLOG)
                    .add("parley", Figures.ratio(parley.median(), 1))
                    .add("artemis", Figures.ratio(artemis.median(), 1))
                    .add("ratio", ratio())
                    .build();
        }
    }

    private CorrelatedReplies() {}

    static List<JsonObject> measure(Plan plan) {
        List<Result> results = new ArrayList<>();
        try (WildFly server = new WildFly("benchmark-growth")) {
            results.add(compare(StoreKind.EMBEDDED, server, plan));
        }
        try (PostgresServer postgres = new PostgresServer();
                WildFly server = new WildFly("benchmark-growth-postgres")) {
            results.add(compare(StoreKind.POSTGRES, ParleySide.on(postgres, server), plan));
        }
        System.out.printf(
                Locale.ROOT,
                "%nRound trips a second behind %,d messages:%n%n| Store | Parley | Artemis | Ratio |%n|---|---|---|---|%n",
                BACKLOG);
        results.forEach(result -> System.out.printf(
                Locale.ROOT,
                "| %s | %s | %s | %.2f |%n",
                result.store().label(),
                result.parley().figures(),
                result.artemis().figures(),
                result.ratio()));
        return results.stream().map(Result::toJson).toList();
    }

    private static Result compare(StoreKind store, WildFly server, Plan plan) {
        List<Journal> journals = TunedServers.start(server, management -> {});
        Side parley = new Side(JmsSide.parleyServlet(server, CorrelationServlet.class));
        List<Side> artemis = journals.stream()
                .map(journal -> new Side(JmsSide.artemisServlet(server, CorrelationServlet.class, journal)))
                .toList();
        List<Side> sides = Stream.concat(Stream.of(parley), artemis.stream()).toList();
        sides.forEach(side -> side.deployment.call("fill", BACKLOG));
        // Artemis's journals share their code, so each takes a share of the time that Parley has.
        ToDoubleFunction<Side> seconds = side -> plan.roundSeconds() / (side == parley ? 1 : artemis.size());
        plan.warmingUpAtMost(LONGEST_WARM_UP_SECONDS)
                .warmUp(() -> sides.forEach(side -> side.round(seconds.applyAsDouble(side))));
        plan.takeTurns(sides, side -> side.rates.add(side.round(seconds.applyAsDouble(side))));
        return new Result(store, parley, Collections.max(artemis, Comparator.comparingDouble(Side::median)));
    }
}
