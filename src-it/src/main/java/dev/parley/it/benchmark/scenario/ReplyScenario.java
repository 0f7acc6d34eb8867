package dev.parley.it.benchmark.scenario;

import dev.parley.it.benchmark.app.JmsReplier;
import dev.parley.it.benchmark.app.ParleyReplier;
import dev.parley.it.benchmark.deployment.Application;
import dev.parley.it.benchmark.deployment.JmsSide;
import dev.parley.it.benchmark.deployment.Journal;
import dev.parley.it.benchmark.deployment.ParleySide;
import dev.parley.it.benchmark.rounds.Contender;
import dev.parley.it.server.WildFly;
import java.util.Map;

/** A message-driven bean receives and replies, one message per transaction, with no database. */
public final class ReplyScenario implements Scenario {
    @Override
    public Contender parley(WildFly server, int readers) {
        return ParleySide.deploy(server, new Application(ParleyReplier.class, Map.of()), readers, 1)
                .contender();
    }

    @Override
    public Contender artemis(WildFly server, Journal journal, int readers) {
        return JmsSide.artemis(server, new Application(JmsReplier.class, Map.of()), journal, readers)
                .contender();
    }
}
