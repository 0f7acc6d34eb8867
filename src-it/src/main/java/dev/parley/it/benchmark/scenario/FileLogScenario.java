package dev.parley.it.benchmark.scenario;

import dev.parley.it.benchmark.deployment.Journal;
import dev.parley.it.benchmark.deployment.TunedServers;
import dev.parley.it.benchmark.rounds.Contender;
import dev.parley.it.server.WildFly;
import java.util.List;

/** Another scenario's work with the tuned journals, but with the transaction log that WildFly ships with. */
public record FileLogScenario(Scenario work) implements Scenario {
    @Override
    public List<Journal> start(WildFly server) {
        work.prepare(server);
        return TunedServers.startWithFileLog(server, work::configure);
    }

    @Override
    public Contender parley(WildFly server, int readers) {
        return work.parley(server, readers);
    }

    @Override
    public Contender artemis(WildFly server, Journal journal, int readers) {
        return work.artemis(server, journal, readers);
    }

    @Override
    public void checkAfterwards() {
        work.checkAfterwards();
    }

    @Override
    public void close() {
        work.close();
    }
}
