package dev.parley.broker.cluster;

import static dev.parley.testing.broker.Cluster.client;
import static dev.parley.testing.broker.Cluster.listen;
import static dev.parley.testing.broker.Cluster.next;
import static dev.parley.testing.broker.Cluster.session;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.DialogListener;
import dev.parley.MessageKind;
import dev.parley.admin.EndpointInfo;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.request.MessageFilter;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.runtime.broker.Broker;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.broker.Cluster;
import dev.parley.testing.broker.Narayana;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(90)
class ClusterTest {

    private final Cluster cluster = new Cluster();
    private final Broker one = cluster.node(PostgresServer.common().url());
    private final Broker two =
            cluster.node(cluster.pool(PostgresServer.common().url(), Narayana.Enlisting.PLAIN), null);

    @AfterEach
    void stop() throws Exception {
        cluster.close();
    }

    @Test
    void aTimerAndALifetimeFireOnceWhicheverNodeSweeps() {
        Dialog timed = client(one);
        timed.setTimer(Duration.ofMinutes(1));
        BrokerTest.talk(session(one)).lifetime(Duration.ofMinutes(2)).begin();

        cluster.advance(Duration.ofMinutes(1));
        assertThat(next(two, "ClientQueue").kind()).isEqualTo(MessageKind.TIMER);
        cluster.advance(Duration.ofMinutes(1));

        assertThat(next(one, "ClientQueue").error().orElseThrow().code()).isEqualTo(-8489);
        assertThat(session(two).receive("ClientQueue").messages()).isEmpty();
    }

    @Test
    void rollbacksOnAllNodesAddUpAndDisableTheQueueEverywhere() {
        client(one, "poison");

        for (Broker node : List.of(one, two, one, two, one)) {
            try (BrokerSession session = session(node)) {
                session.begin();
                assertThat(session.receive("ServerQueue")
                                .waitUpTo(BrokerTest.PATIENCE)
                                .messages())
                        .hasSize(1);
                session.rollback();
            }
        }

        BrokerTest.assertRefused(BrokerException.QUEUE_DISABLED, () -> next(two, "ServerQueue"));
    }

    @Test
    void whatOneNodeDefinesTheOtherCanUseAtOnce() {
        one.definitions().execute("CREATE QUEUE Late; CREATE SERVICE Late ON QUEUE Late ([DEFAULT])");

        session(two).dialog().from("Late").to("Late").begin().send("DEFAULT", "hello");

        assertThat(next(one, "Late").text()).isEqualTo("hello");
    }

    @Test
    void aDialogBegunAfterAnotherNodesDisruptiveChangeIsNotSweptAwayByIt() {
        // Several rounds, as the other node's sweeper may happen to read the catalog in between.
        for (int round = 0; round < 5; round++) {
            two.engine().catalogs().edit(draft -> draft.newBroker(UUID.randomUUID()));

            try (BrokerSession session = session(one)) {
                session.begin();
                BrokerTest.talk(session).begin().send("Request", "round " + round);
                session.commit();
            }

            assertThat(next(two, "ServerQueue").text()).isEqualTo("round " + round);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void maxQueueReadersCountsTheReadersOfAllNodes(boolean filtered) {
        one.definitions().execute("ALTER QUEUE ServerQueue WITH ACTIVATION (MAX_QUEUE_READERS = 3)");
        await().until(() -> two.engine().catalogs().current().version()
                == one.engine().catalogs().current().version());
        IntStream.range(0, 60).forEach(i -> client(one, "work"));
        AtomicInteger inside = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        AtomicInteger done = new AtomicInteger();
        DialogListener listener = delivery -> {
            most.accumulateAndGet(inside.incrementAndGet(), Math::max);
            await().until(() -> most.get() >= 3);
            done.incrementAndGet();
            inside.decrementAndGet();
        };

        for (Broker node : List.of(one, two)) {
            Queue queue = node.engine().catalogs().current().queue(QualifiedName.parse("ServerQueue"));
            listen(
                    node,
                    new ReceiveSource(queue.id(), null, Set.of(), 1, filtered ? MessageFilter.ALL : null),
                    2,
                    listener);
        }

        await().until(() -> done.get() == 60);
        assertThat(most).hasValue(3);
    }

    @Test
    void aMessageArrivesOnANodeThatCannotListen() {
        DataSource pool = cluster.pool(PostgresServer.common().url(), Narayana.Enlisting.PLAIN);
        Broker deaf = cluster.node(RefusingDataSource.refusing(pool, "LISTEN"), null);
        List<String> received = new CopyOnWriteArrayList<>();
        listen(deaf, delivery -> received.addAll(BrokerTest.describe(delivery.messages())));
        await().until(() -> cluster.log.stream().anyMatch(line -> line.contains("LISTEN is not available")));

        client(one, "hello");

        await().until(() -> received.equals(List.of("hello")));
    }

    @Test
    void aListenerIsHandedOnlyTheContractsThatItNames() {
        List<String> old = new CopyOnWriteArrayList<>();
        List<String> upgraded = new CopyOnWriteArrayList<>();
        listen(one, delivery -> old.addAll(BrokerTest.describe(delivery.messages())), "contracts", "Talk");
        two.definitions()
                .execute(
                        "CREATE CONTRACT [Talk, v2] (Request SENT BY INITIATOR); CREATE SERVICE Next ON QUEUE ServerQueue ([Talk, v2])");

        session(two).dialog().from("Client").to("Next").on("Talk, v2").begin().send("Request", "second version");
        client(two, "first version");
        await().until(() -> !old.isEmpty());
        listen(
                two,
                delivery -> upgraded.addAll(BrokerTest.describe(delivery.messages())),
                "contracts",
                " Talk ,[Talk, v2]");

        await().until(() -> upgraded.equals(List.of("second version")));
        assertThat(old).containsExactly("first version");
        BrokerTest.assertRefused(8425, () -> listen(one, delivery -> {}, "contracts", "talk"))
                .hasMessageContaining("'Talk'");
    }

    @Test
    void aDropIsAppliedToWhatAnotherNodeCommitsAfterTheDroppedObjectsWerePruned() {
        one.definitions()
                .execute(
                        "CREATE QUEUE Brief; CREATE SERVICE Brief ON QUEUE Brief; CREATE CONTRACT Brief (Request SENT BY ANY)");
        BrokerSession late = Cluster.session(one);
        late.begin();
        BrokerTest.send(late.dialog().from("Brief").to("Server").on("Talk").begin(), "from a dropped service");
        BrokerTest.send(late.dialog().from("Client").to("Server").on("Brief").begin(), "on a dropped contract");

        two.definitions().execute("DROP SERVICE Brief; DROP QUEUE Brief; DROP CONTRACT Brief");
        await().until(() ->
                one.engine().catalogs().latest().definitions().dropped().isEmpty());
        late.commit();

        assertThat(BrokerTest.describe(List.of(Cluster.next(two, "ClientQueue"))))
                .containsExactly("ERROR -8487");
        await().untilAsserted(() -> assertThat(two.views().endpoints().stream())
                .extracting(EndpointInfo::service)
                .containsOnly("Client", "Server"));
        assertThat(BrokerTest.describe(List.of(Cluster.next(two, "ServerQueue"), Cluster.next(two, "ServerQueue"))))
                .containsExactlyInAnyOrder("from a dropped service", "ERROR -8470");
    }
}
