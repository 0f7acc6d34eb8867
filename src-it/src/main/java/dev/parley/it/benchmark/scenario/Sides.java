package dev.parley.it.benchmark.scenario;

import dev.parley.it.benchmark.deployment.Journal;
import dev.parley.it.benchmark.rounds.Contender;
import dev.parley.it.server.WildFly;

/** One kind of work, as each of the brokers does it. */
public interface Sides {
    /** Deploys Parley's side on the running server. */
    Contender parley(WildFly server, int readers);

    /** Deploys Artemis's side on the running server. */
    Contender artemis(WildFly server, Journal journal, int readers);
}
