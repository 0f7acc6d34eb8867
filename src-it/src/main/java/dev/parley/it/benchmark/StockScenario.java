package dev.parley.it.benchmark;

import dev.parley.it.server.WildFly;
import java.util.List;

/** The work of {@code xa} in a server that nobody has tuned. */
final class StockScenario extends DatabaseScenario {
    StockScenario() {
        super(Store.EMBEDDED, 1);
    }

    @Override
    public List<Journal> start(WildFly server) {
        prepare(server);
        Tuning.startStock(server, this::configure);
        return List.of(Journal.STOCK);
    }
}
