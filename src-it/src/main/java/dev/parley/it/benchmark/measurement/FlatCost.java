package dev.parley.it.benchmark.measurement;

import dev.parley.it.benchmark.app.Backlog;
import dev.parley.it.benchmark.app.FlatCostServlet;
import dev.parley.it.benchmark.deployment.ParleySide;
import dev.parley.it.benchmark.deployment.TunedServers;
import dev.parley.it.benchmark.rounds.Figures;
import dev.parley.it.benchmark.rounds.Plan;
import dev.parley.it.server.Http;
import dev.parley.it.server.WildFly;
import dev.parley.testing.PostgresServer;
import jakarta.json.Json;
import jakarta.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** Compares the time to take a group from long queues with that from a near-empty one, on each store. */
public final class FlatCost {
    private static final String NAME = "flat-cost";

    /** A sample takes only microseconds, so the JIT compiler warms up much sooner than for a whole delivery. */
    private static final double LONGEST_WARM_UP_SECONDS = 15;

    private FlatCost() {}

    public static List<JsonObject> measure(Plan plan) {
        List<JsonObject> rows = new ArrayList<>();
        try (WildFly server = server("sqlite")) {
            rows.addAll(compare("sqlite", sample(server, plan)));
        }
        try (PostgresServer postgres = new PostgresServer();
                WildFly server = server("postgres")) {
            ParleySide.on(postgres, server);
            rows.addAll(compare("postgres", sample(server, plan)));
        }
        return rows;
    }

    private static WildFly server(String store) {
        System.out.printf("%n%s on %s: filling the queues%n", NAME, store);
        return TunedServers.withParley(new WildFly("benchmark-" + NAME + "-" + store))
                .copyIn(ShrinkWrap.create(WebArchive.class, NAME + ".war")
                        .addClasses(FlatCostServlet.class, Backlog.class)
                        .setManifest(new StringAsset("Dependencies: deployment.parley.rar\n")));
    }

    /** Each line has one time for each backlog. */
    private static List<String> sample(WildFly server, Plan plan) {
        server.start();
        Stream.of(Backlog.values()).forEach(backlog -> call(server, "fill?backlog=" + backlog));
        call(server, "sample?seconds=" + Math.min(plan.warmUpSeconds(), LONGEST_WARM_UP_SECONDS));
        return IntStream.range(0, plan.rounds())
                .boxed()
                .flatMap(round ->
                        call(server, "sample?seconds=" + plan.roundSeconds()).lines())
                .toList();
    }

    private static List<JsonObject> compare(String store, List<String> samples) {
        double nearEmpty = median(samples, Backlog.NEAR_EMPTY);
        List<JsonObject> rows = new ArrayList<>();
        for (Backlog backlog : Backlog.values()) {
            double micros = median(samples, backlog);
            double ratio = Figures.ratio(micros, nearEmpty);
            System.out.printf(
                    Locale.ROOT,
                    "  %-16s %,7.0f us  %.2f x  (%,d samples)%n",
                    backlog.label,
                    micros,
                    ratio,
                    samples.size());
            rows.add(Json.createObjectBuilder()
                    .add("store", store)
                    .add("backlog", backlog.label)
                    .add("microseconds", Math.round(micros))
                    .add("ratio", ratio)
                    .build());
        }
        return rows;
    }

    private static double median(List<String> samples, Backlog backlog) {
        int column = List.of(Backlog.values()).indexOf(backlog);
        return Figures.median(samples.stream()
                .map(line -> Double.valueOf(line.split(" ", -1)[column]))
                .toList());
    }

    private static String call(WildFly server, String step) {
        return Http.body(server.http().post("/" + NAME + "/" + step, ""));
    }
}
