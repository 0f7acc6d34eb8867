package dev.parley.admin.metrics;

import static dev.parley.DialogState.CLOSED;
import static dev.parley.DialogState.CONVERSING;
import static dev.parley.DialogState.DISCONNECTED_INBOUND;
import static dev.parley.DialogState.DISCONNECTED_OUTBOUND;
import static dev.parley.DialogState.ERROR;
import static dev.parley.DialogState.STARTED_OUTBOUND;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.DialogState;
import dev.parley.OutgoingMessage;
import dev.parley.admin.DialogQuery;
import dev.parley.admin.EndpointInfo;
import dev.parley.admin.MessageInfo;
import dev.parley.engine.admission.QuotaUse;
import dev.parley.engine.catalog.object.Quota;
import dev.parley.engine.inspect.MetricsSnapshot.Backlog;
import dev.parley.engine.inspect.MetricsSnapshot.QueueFigures;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.model.Volume;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.engine.store.BranchId;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.session.BrokerConnection;
import dev.parley.runtime.session.ConnectionSession;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotTest extends MetricsFixture {

    @ParameterizedTest(name = "on PostgreSQL: {0}")
    @ValueSource(booleans = {false, true})
    void aQueuesFiguresFollowReceiptsRollbacksEndsDropsAndRestarts(boolean postgres) {
        start(postgres);
        send("Server", "a", "b", "c");
        advance(30);
        send("Server", "d", "e");
        advance(5);
        session.begin();
        session.receive("Orders").waitUpTo(PATIENCE).messages();
        assertThat(orders()).isEqualTo(figures(5, ofSeconds(35), 5, 0, 0));

        session.rollback();
        Dialog server = next(session, "Orders").dialog();
        assertThat(orders()).isEqualTo(figures(4, ofSeconds(35), 5, 1, 1));

        server.end();
        assertThat(orders()).isEqualTo(figures(2, ofSeconds(5), 5, 1, 1));

        restart();
        assertThat(orders()).isEqualTo(figures(2, ofSeconds(5), 5, 0, 0));

        execute("DROP SERVICE Server");
        assertThat(orders()).isEqualTo(figures(0, ZERO, 0, 0, 0));
        assertStates(broker, Map.of(DISCONNECTED_INBOUND, 1L, ERROR, 1L));
    }

    @ParameterizedTest(name = "on PostgreSQL: {0}")
    @ValueSource(booleans = {false, true})
    void statesAndTheTransmissionQueueAreThoseOfTheViews(boolean postgres) {
        start(postgres);
        send("Server");
        send("Server", "ends").end();
        send("Server", "fails").endWithError(50001, "No");
        session.dialog().from("Client").to("Server").lifetime(ofSeconds(5)).begin();
        send("Nowhere", "waits", "too").end();
        advance(10);
        send("Server", "stays");
        Map<DialogState, Long> states = Map.of(
                STARTED_OUTBOUND, 1L, CONVERSING, 2L, DISCONNECTED_INBOUND, 1L, DISCONNECTED_OUTBOUND, 1L, ERROR, 2L);

        assertStates(broker, states);
        assertThat(metrics.snapshot().transmission()).isEqualTo(new Backlog(3, ofSeconds(10), unlimited(2, 8)));

        while (orders().depth() > 0) {
            next(session, "Orders");
            assertStates(broker, states);
        }
        execute("CREATE SERVICE Nowhere ON QUEUE Orders ([DEFAULT])");
        await().untilAsserted(() ->
                assertThat(metrics.snapshot().transmission()).isEqualTo(new Backlog(0, ZERO, unlimited(0, 0))));
        assertThat(orders().depth()).isEqualTo(3);
    }

    @Test
    void nodesShareDepthsAndCountTheirOwnReceipts() {
        start(true);
        Broker other = anotherNode();
        send("Server", "a", "b");

        next(other.session(null), "Orders");

        assertThat(orders()).isEqualTo(figures(1, ZERO, 2, 0, 0));
        assertThat(new Metrics(other.engine().inspector()).snapshot().queue("Orders"))
                .contains(figures(1, ZERO, 2, 1, 0));
    }

    @Test
    void whatAnotherBrokerHasNotAcknowledgedIsInTransmission() throws IOException {
        start(false);
        Broker far = open(new StoreLocation.Directory(directory.resolve("far")));
        int nearPort = freePort();
        int farPort = freePort();
        execute(listenAndRoute(nearPort, "Far", farPort));
        Dialog dialog = send("Far", "a");
        await().until(() -> dialog.transmissionStatus().orElse("").contains(":" + farPort));
        advance(20);
        dialog.send("DEFAULT", "b");
        DialogQuery<MessageInfo> waiting = views().transmissionQueue();
        for (var query : List.of(
                waiting.inGroup(dialog.groupId()),
                waiting.ofService("Client"),
                waiting.ofConversation(dialog.conversationId()))) {
            assertThat(query.stream()).extracting(MessageInfo::text).containsExactly("a", "b");
        }
        assertThat(waiting.ofService("Server").stream()).isEmpty();
        assertStates(broker, Map.of(CONVERSING, 1L));

        dialog.end();
        assertThat(metrics.snapshot().transmission()).isEqualTo(new Backlog(3, ofSeconds(20), unlimited(2, 2)));
        assertStates(broker, Map.of(DISCONNECTED_OUTBOUND, 1L));
        for (var query : List.of(
                views().endpoints().ofService("Client"), views().endpoints().ofConversation(dialog.conversationId()))) {
            assertThat(query.stream()).extracting(EndpointInfo::handle).containsExactly(dialog.handle());
        }

        far.definitions()
                .execute(
                        "CREATE QUEUE Inbox; CREATE SERVICE Far ON QUEUE Inbox ([DEFAULT]); GRANT SEND ON SERVICE::Far TO public;"
                                + listenAndRoute(farPort, "Client", nearPort));
        await().untilAsserted(() -> {
            advance(5);
            assertThat(metrics.snapshot().transmission()).isEqualTo(new Backlog(0, ZERO, unlimited(0, 0)));
        });
        assertThat(new Metrics(far.engine().inspector())
                        .snapshot()
                        .queue("Inbox")
                        .orElseThrow()
                        .arrivals())
                .isEqualTo(3);
        next(far.session(null), "Inbox").dialog().end();
        assertStates(far, Map.of(CLOSED, 1L));
    }

    @Test
    void aLockWaitIsCountedWhileItLastsAndAfterwards() throws Exception {
        start(false);
        Dialog dialog = send("Server");
        session.begin();
        dialog.send("DEFAULT", "holds the group");
        BrokerSession other = broker.session(null);
        assertThat(metrics.snapshot().lockWaits().count()).isZero();

        Future<Dialog> waiter = threads.submit(() -> other.resume(dialog.handle()));
        await().until(() -> metrics.snapshot().lockWaits().waiting() == 1);
        session.commit();
        waiter.get();

        assertThat(metrics.snapshot().lockWaits()).satisfies(waits -> {
            assertThat(waits.waiting()).isZero();
            assertThat(waits.count()).isEqualTo(1);
            assertThat(waits.time()).isPositive();
        });
    }

    @Test
    void aPreparedBranchIsInDoubtOnceItsProcessHasGone() throws XAException {
        start(false);
        Dialog dialog = send("Server", "a");
        BranchId branch = new BranchId(1, "aa", "bb");
        BrokerConnection connection = broker.connect();
        XAResource resource = connection.xaResource();
        resource.start(branch, XAResource.TMNOFLAGS);
        new ConnectionSession(() -> connection).resume(dialog.handle()).send("DEFAULT", "b");
        resource.end(branch, XAResource.TMSUCCESS);
        resource.prepare(branch);
        assertThat(metrics.snapshot().branchesInDoubt()).isZero();

        restart();
        assertThat(metrics.snapshot().branchesInDoubt()).isEqualTo(1);
        assertThat(metrics.health().status()).isEqualTo(Health.Status.DEGRADED);
        assertThat(orders().depth()).isEqualTo(1);

        broker.engine().recovery().finish(branch, true);
        assertThat(metrics.snapshot().branchesInDoubt()).isZero();
        assertThat(orders().depth()).isEqualTo(2);
    }

    private static QueueFigures figures(long depth, Duration age, long arrivals, long receipts, long rollbacks) {
        return new QueueFigures(
                "[dbo].[Orders]", true, depth, age, 0, arrivals, receipts, rollbacks, unlimited(depth, depth));
    }

    private static QuotaUse unlimited(long messages, long characters) {
        long envelope = Envelope.contentOf(OutgoingMessage.of("DEFAULT", "")).size();
        return new QuotaUse(Quota.NONE, new Volume(messages, characters + messages * envelope));
    }

    private static String listenAndRoute(int own, String service, int other) {
        return """
                CREATE ENDPOINT Door STATE = STARTED AS TCP (LISTENER_PORT = %d, LISTENER_IP = (127.0.0.1))
                    FOR SERVICE_BROKER (ENCRYPTION = DISABLED);
                GRANT CONNECT ON ENDPOINT::Door TO public;
                CREATE ROUTE Away WITH SERVICE_NAME = '%s', ADDRESS = 'TCP://127.0.0.1:%d'""".formatted(own, service, other);
    }

    private static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }
}
