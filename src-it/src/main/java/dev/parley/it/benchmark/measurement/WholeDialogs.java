package dev.parley.it.benchmark.measurement;

import dev.parley.it.benchmark.app.DialogRoundTrips;
import dev.parley.it.benchmark.app.DialogServlet;
import dev.parley.it.benchmark.deployment.Application;
import dev.parley.it.benchmark.deployment.Deployment;
import dev.parley.it.benchmark.deployment.ParleySide;
import dev.parley.it.benchmark.deployment.TunedServers;
import dev.parley.it.benchmark.rounds.Contender;
import dev.parley.it.benchmark.rounds.Plan;
import dev.parley.it.benchmark.scenario.ReplyScenario;
import dev.parley.it.server.WildFly;
import jakarta.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Dialogs that are begun, answered and ended on both sides, beside the rate of {@code reply} in the same server. */
public final class WholeDialogs {
    /** The default, which lets a reply and its EndDialog come in one delivery. */
    private static final int MAX_MESSAGES = 10;

    private WholeDialogs() {}

    public static List<JsonObject> measure(Plan plan) {
        try (WildFly server = new WildFly("benchmark-dialogs")) {
            TunedServers.start(server, management -> {});
            Map<Integer, List<Contender>> pairs = new TreeMap<>();
            Plan.READERS.forEach(readers ->
                    pairs.put(readers, List.of(dialogs(server, readers), new ReplyScenario().parley(server, readers))));
            plan.warmUp(pairs.values().stream().flatMap(List::stream).toList());
            List<JsonObject> rows = new ArrayList<>();
            pairs.forEach((readers, pair) -> rows.addAll(plan.compare(readers + " reader(s)", pair)));
            return rows;
        }
    }

    private static Contender dialogs(WildFly server, int readers) {
        String name = "dialogs" + readers;
        Deployment deployment = ParleySide.deploy(
                server,
                name,
                ParleySide.archive(
                                new Application(DialogRoundTrips.class, Map.of("senders", String.valueOf(readers))),
                                name,
                                List.of(
                                        ParleySide.activation(name + "_requests", readers, MAX_MESSAGES),
                                        ParleySide.activation(name + "_replies", readers, MAX_MESSAGES)),
                                ParleySide.services(name))
                        .addClass(DialogServlet.class));
        return new Contender("Whole dialogs", perGroup -> Double.parseDouble(deployment.call("converse", perGroup)));
    }
}
