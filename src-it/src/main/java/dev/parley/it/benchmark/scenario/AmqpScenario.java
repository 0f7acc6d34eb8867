package dev.parley.it.benchmark.scenario;

import static java.util.Objects.requireNonNull;

import dev.parley.it.benchmark.amqp.AmqpBroker;
import dev.parley.it.benchmark.amqp.AmqpRounds;
import dev.parley.it.benchmark.deployment.AmqpSide;
import dev.parley.it.benchmark.deployment.Journal;
import dev.parley.it.benchmark.rounds.Contender;
import dev.parley.it.server.Management;
import dev.parley.it.server.Ports;
import dev.parley.it.server.WildFly;
import jakarta.jms.JMSException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The same Qpid JMS client, in this JVM, sends and receives durable messages through each broker's AMQP port. */
public final class AmqpScenario implements Scenario {
    private final Map<Journal, Integer> artemisPorts = new EnumMap<>(Journal.class);
    private final Sides endToEnd = sides(AmqpRounds::endToEnd);

    private interface Work {
        double run(AmqpRounds rounds, int perGroup) throws JMSException, InterruptedException;
    }

    @Override
    public void prepare(WildFly server) {
        server.property("parley.amqpPort", server.amqpPort());
    }

    @Override
    public void configure(Management server) {
        for (Journal journal : Journal.TUNED) {
            int port = Ports.reserve().amqp();
            artemisPorts.put(journal, port);
            AmqpSide.setUpArtemis(server, journal, port);
        }
    }

    @Override
    public List<Journal> start(WildFly server) {
        List<Journal> journals = Scenario.super.start(server);
        AmqpSide.setUpParley(server);
        return journals;
    }

    @Override
    public Contender parley(WildFly server, int readers) {
        return endToEnd.parley(server, readers);
    }

    @Override
    public Contender artemis(WildFly server, Journal journal, int readers) {
        return endToEnd.artemis(server, journal, readers);
    }

    @Override
    public Map<String, Sides> furtherMeasures() {
        return new TreeMap<>(
                Map.of("amqp-drain", sides(AmqpRounds::drain), "amqp-transacted", sides(AmqpRounds::transacted)));
    }

    private Sides sides(Work work) {
        return new Sides() {
            @Override
            public Contender parley(WildFly server, int readers) {
                return contender(AmqpSide.parley(server), readers, work);
            }

            @Override
            public Contender artemis(WildFly server, Journal journal, int readers) {
                return contender(
                        AmqpSide.artemis(server, journal, requireNonNull(artemisPorts.get(journal))), readers, work);
            }
        };
    }

    private static Contender contender(AmqpBroker broker, int readers, Work work) {
        AmqpRounds rounds = new AmqpRounds(broker, readers);
        return new Contender(broker.label(), perGroup -> {
            try {
                return work.run(rounds, perGroup);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException(e);
            } catch (JMSException | RuntimeException e) {
                throw new IllegalStateException(
                        "A round with " + readers + " consumer(s) failed on " + broker.label(), e);
            }
        });
    }
}
