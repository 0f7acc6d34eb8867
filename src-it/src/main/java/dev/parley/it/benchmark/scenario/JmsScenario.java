package dev.parley.it.benchmark.scenario;

import dev.parley.it.benchmark.app.JmsReplier;
import dev.parley.it.benchmark.deployment.JmsSide;
import dev.parley.it.benchmark.rounds.Contender;
import dev.parley.it.server.Datasource;
import dev.parley.it.server.WildFly;

/** Both providers run the very same message-driven bean, which inserts a row under XA and replies. */
public final class JmsScenario extends DatabaseScenario {
    public JmsScenario() {
        super(Store.EMBEDDED, 1);
    }

    @Override
    public Contender parley(WildFly server, int readers) {
        return audited(JmsSide.parley(server, booking(JmsReplier.class, Datasource.XA), readers));
    }
}
