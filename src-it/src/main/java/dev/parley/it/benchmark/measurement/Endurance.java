package dev.parley.it.benchmark.measurement;

import dev.parley.it.benchmark.rounds.Contender;
import dev.parley.it.benchmark.rounds.Figures;
import dev.parley.it.benchmark.rounds.Plan;
import dev.parley.it.benchmark.scenario.DatabaseScenario;
import dev.parley.it.server.WildFly;
import jakarta.json.Json;
import jakarta.json.JsonObject;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** The rate of {@code shared} over ten minutes of rounds, first as it is and then with an old snapshot held. */
public final class Endurance {
    private static final int READERS = 8;
    private static final int MINUTES = 10;

    private Endurance() {}

    public static List<JsonObject> measure(Plan plan) {
        try (DatabaseScenario scenario = new DatabaseScenario(DatabaseScenario.Store.SHARED_DATASOURCE, 1);
                WildFly server = new WildFly("benchmark-endurance")) {
            scenario.start(server);
            Contender parley = scenario.parley(server, READERS);
            plan.warmingUpAtMost(40).warmUp(List.of(parley));
            List<JsonObject> rows = new ArrayList<>(minutes("none", parley, plan));
            try (Connection old = scenario.postgres.connect();
                    Statement statement = old.createStatement()) {
                statement.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM booking");
                rows.addAll(minutes("held", parley, plan));
            }
            rows.add(minute("released", 1, parley, plan));
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static List<JsonObject> minutes(String snapshot, Contender parley, Plan plan) {
        return IntStream.rangeClosed(1, MINUTES)
                .mapToObj(minute -> minute(snapshot, minute, parley, plan))
                .toList();
    }

    private static JsonObject minute(String snapshot, int minute, Contender parley, Plan plan) {
        List<Double> rates = new ArrayList<>();
        long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
        do {
            rates.add(parley.rehearse(plan.roundSeconds()));
        } while (System.nanoTime() - end < 0);
        long median = Math.round(Figures.median(rates));
        System.out.printf(
                Locale.ROOT,
                "  snapshot %-8s minute %2d %,7d /s  (%,.0f to %,.0f)%n",
                snapshot,
                minute,
                median,
                Collections.min(rates),
                Collections.max(rates));
        return Json.createObjectBuilder()
                .add("snapshot", snapshot)
                .add("minute", minute)
                .add("perSecond", median)
                .build();
    }
}
