package dev.parley.cli;

import static dev.parley.cli.BrokerProcesses.eventually;
import static dev.parley.cli.BrokerProcesses.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.testing.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** AMQP clients under load, whose broker is killed and whose connections are cut. */
@Timeout(value = 20, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AmqpKillIT {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int CUTS_PER_KILL = 2;

    enum Store {
        EMBEDDED,
        POSTGRES
    }

    @TempDir
    Path directory;

    private final Random random = new Random(SEED);
    private final AmqpLedger events = new AmqpLedger("events");
    private final AmqpLedger requests = new AmqpLedger("requests");

    @ParameterizedTest
    @EnumSource
    void nothingAcceptedIsLostAndGroupsStayInOrder(Store store) throws IOException {
        run(store, 1);
    }

    @Tag("stress")
    @ParameterizedTest
    @EnumSource
    void manyKills(Store store) throws IOException {
        run(store, Integer.getInteger("kills", 25));
    }

    private void run(Store store, int kills) throws IOException {
        int port = BrokerProcess.freePort();
        List<String> settings = List.of("amqpPort=" + port);
        try (BrokerProcesses brokers = new BrokerProcesses(directory, SEED);
                FaultyProxy proxy = new FaultyProxy(List.of(port), SEED, 0);
                AmqpClients clients = new AmqpClients(proxy.port())) {
            BrokerProcess broker = store == Store.EMBEDDED
                    ? brokers.embedded("broker", settings)
                    : brokers.onPostgres("broker", PostgresServer.newSchemaName(), settings);
            broker.run(AmqpClients.LOGIN);
            List<AmqpProducer> producers = startLoad(clients);
            for (int fault = 1; fault <= kills * (CUTS_PER_KILL + 1); fault++) {
                awaitProgress(clients);
                clients.suffer(fault % (CUTS_PER_KILL + 1) == 0 ? () -> killAndStart(broker) : proxy::cutAll);
            }
            awaitProgress(clients);
            producers.forEach(AmqpProducer::finish);

            assertPromisesKept(broker);
            assertThat(clients.unexplained()).isEmpty();
            assertThat(broker.log()).doesNotContain(" ERROR ");
        }
    }

    private List<AmqpProducer> startLoad(AmqpClients clients) {
        // A request that is sent again has its key, so a second reply can only be the broker's fault.
        List<AmqpProducer> producers = List.of(
                new AmqpProducer(events, "grouped", 3, false),
                new AmqpProducer(events, "single", 0, false),
                new AmqpProducer(requests, "grouped", 3, true),
                new AmqpProducer(requests, "single", 0, true));
        producers.forEach(clients::start);
        for (int i = 0; i < 2; i++) {
            clients.start(AmqpConsumers.acknowledging(events));
            clients.start(AmqpConsumers.replying(requests));
        }
        return producers;
    }

    private void awaitProgress(AmqpClients clients) {
        int more = random.nextInt(50, 250);
        int eventsGoal = events.receivedCount() + more;
        int requestsGoal = requests.receivedCount() + more;
        patiently()
                .failFast(() -> assertThat(clients.unexplained()).isEmpty())
                .until(() -> events.receivedCount() >= eventsGoal && requests.receivedCount() >= requestsGoal);
    }

    private static void killAndStart(BrokerProcess broker) {
        broker.kill();
        broker.start();
        broker.run("PRINT 'started'");
    }

    private void assertPromisesKept(BrokerProcess broker) {
        for (AmqpLedger ledger : List.of(events, requests)) {
            eventually(() -> assertThat(ledger.missing())
                    .as("accepted, and not received")
                    .isEmpty());
            eventually(() -> assertThat(broker.count(ledger.queue)).isZero());
            assertThat(ledger.violations()).isEmpty();
            System.out.println(ledger);
        }
        // Sorted, as a comparison in any order takes quadratic time.
        assertThat(broker.run("SELECT CAST(message_body AS VARCHAR(MAX)) FROM " + AmqpConsumers.REPLIES).stream()
                        .sorted()
                        .toList())
                .isEqualTo(requests.accepted().stream().sorted().toList());
    }
}
