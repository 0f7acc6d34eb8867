package dev.parley.it.benchmark.scenario;

import dev.parley.it.benchmark.app.Bookings;
import dev.parley.it.benchmark.app.JmsReplier;
import dev.parley.it.benchmark.app.ParleyReplier;
import dev.parley.it.benchmark.app.Payload;
import dev.parley.it.benchmark.deployment.Application;
import dev.parley.it.benchmark.deployment.Deployment;
import dev.parley.it.benchmark.deployment.JmsSide;
import dev.parley.it.benchmark.deployment.Journal;
import dev.parley.it.benchmark.deployment.ParleySide;
import dev.parley.it.benchmark.rounds.Contender;
import dev.parley.it.server.Datasource;
import dev.parley.it.server.Management;
import dev.parley.it.server.WildFly;
import dev.parley.testing.PostgresServer;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;

/** A message-driven bean receives, inserts a row in PostgreSQL and replies. Artemis always does so under XA. */
public class DatabaseScenario implements Scenario {
    /** Where Parley keeps its messages. */
    public enum Store {
        EMBEDDED,
        SHARED_DATASOURCE,
        OWN_CONNECTIONS
    }

    private final Store store;
    private final int maxMessages;
    public final PostgresServer postgres = new PostgresServer();
    private final BookingAudit audit = new BookingAudit(postgres, Duration.ofSeconds(30));

    public DatabaseScenario(Store store, int maxMessages) {
        this.store = store;
        this.maxMessages = maxMessages;
    }

    @Override
    public void prepare(WildFly server) {
        postgres.execute(Bookings.TABLE);
        server.copyIn(Datasource.driver());
        if (store == Store.SHARED_DATASOURCE) {
            server.property("parley.datasource", lookup(Datasource.PLAIN));
        } else if (store == Store.OWN_CONNECTIONS) {
            ParleySide.on(postgres, server);
        }
    }

    @Override
    public void configure(Management server) {
        Stream.of(Datasource.values()).forEach(kind -> kind.add(server, kind.name(), postgres.url(), Map.of()));
    }

    @Override
    public Contender parley(WildFly server, int readers) {
        Datasource kind = store == Store.SHARED_DATASOURCE ? Datasource.PLAIN : Datasource.XA;
        return audited(ParleySide.deploy(server, booking(ParleyReplier.class, kind), readers, maxMessages));
    }

    @Override
    public Contender artemis(WildFly server, Journal journal, int readers) {
        return audited(JmsSide.artemis(server, booking(JmsReplier.class, Datasource.XA), journal, readers));
    }

    @Override
    public void close() {
        postgres.close();
    }

    final Contender audited(Deployment deployment) {
        return new Contender(deployment.label(), perGroup -> {
            double rate = deployment.round(perGroup);
            audit.expectMore(perGroup * Payload.GROUPS);
            return rate;
        });
    }

    static Application booking(Class<?> listener, Datasource kind) {
        return new Application(listener, Map.of(Bookings.SETTING, lookup(kind)));
    }

    private static String lookup(Datasource kind) {
        return "java:/" + kind.name();
    }
}
