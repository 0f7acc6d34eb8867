package dev.parley.it.benchmark.measurement;

import dev.parley.it.benchmark.app.ParleyReplier;
import dev.parley.it.benchmark.app.Payload;
import dev.parley.it.benchmark.deployment.Application;
import dev.parley.it.benchmark.deployment.Deployment;
import dev.parley.it.benchmark.deployment.ParleySide;
import dev.parley.it.benchmark.deployment.TunedServers;
import dev.parley.it.benchmark.rounds.Contender;
import dev.parley.it.benchmark.rounds.Plan;
import dev.parley.it.server.WildFly;
import dev.parley.testing.PostgresServer;
import jakarta.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The rate of {@code reply} with a million messages waiting, beside that with ten thousand. */
public final class DeepBacklog {
    private static final int READERS = 8;
    private static final int DEEP = 1_000_000 / Payload.GROUPS;
    private static final int SHALLOW = 10_000 / Payload.GROUPS;

    private DeepBacklog() {}

    /** Each backlog has a server and a store of its own, so that the small one does not lie in the large one's tables. */
    public static List<JsonObject> measure(Plan plan) {
        List<JsonObject> rows = new ArrayList<>();
        try (WildFly deep = server("deep");
                WildFly shallow = server("shallow")) {
            rows.addAll(compare("embedded", deep, shallow, plan));
        }
        try (PostgresServer large = new PostgresServer();
                PostgresServer small = new PostgresServer();
                WildFly deep = server("deep");
                WildFly shallow = server("shallow")) {
            rows.addAll(compare("postgres", ParleySide.on(large, deep), ParleySide.on(small, shallow), plan));
        }
        return rows;
    }

    private static WildFly server(String name) {
        return TunedServers.withParley(new WildFly("benchmark-backlog-" + name));
    }

    private static List<JsonObject> compare(String store, WildFly deepServer, WildFly shallowServer, Plan plan) {
        Deployment deep = deploy(deepServer);
        Deployment shallow = deploy(shallowServer);
        Contender few = new Contender("10,000 waiting", unused -> shallow.round(SHALLOW));
        plan.warmUp(List.of(deep.contender(), shallow.contender()));
        deep.load(DEEP);
        Contender many = new Contender("1,000,000 waiting", unused -> {
            deep.gate().set(true);
            double rate = deep.time(SHALLOW * Payload.GROUPS);
            deep.gate().set(false);
            deep.call("replies", 0);
            return rate;
        });
        return plan.compare(store, List.of(many, few));
    }

    private static Deployment deploy(WildFly server) {
        return ParleySide.deploy(server.start(), new Application(ParleyReplier.class, Map.of()), READERS, 1);
    }
}
