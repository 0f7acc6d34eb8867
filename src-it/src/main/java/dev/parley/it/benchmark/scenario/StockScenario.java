package dev.parley.it.benchmark.scenario;

import dev.parley.it.benchmark.deployment.Journal;
import dev.parley.it.benchmark.deployment.TunedServers;
import dev.parley.it.server.WildFly;
import java.util.List;

/** The work of {@code xa} in a server that nobody has tuned. */
public final class StockScenario extends DatabaseScenario {
    public StockScenario() {
        super(Store.EMBEDDED, 1);
    }

    @Override
    public List<Journal> start(WildFly server) {
        prepare(server);
        TunedServers.startStock(server, this::configure);
        return List.of(Journal.STOCK);
    }
}
