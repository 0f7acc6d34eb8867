package dev.parley.broker.cluster;

import static dev.parley.testing.broker.Cluster.client;
import static dev.parley.testing.broker.Cluster.listen;
import static dev.parley.testing.broker.Cluster.next;
import static dev.parley.testing.broker.Cluster.ready;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerException;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.store.BranchId;
import dev.parley.engine.transaction.Transaction;
import dev.parley.runtime.activation.ActivationOptions;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.RetryingStart;
import dev.parley.runtime.session.XASession;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.broker.Cluster;
import dev.parley.testing.broker.Narayana;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class OutageTest {

    private static PostgresServer server;

    private final Cluster cluster = new Cluster();

    @BeforeAll
    static void startServer() {
        server = new PostgresServer();
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @AfterEach
    void stop() throws Exception {
        cluster.close();
    }

    @Test
    void anOutageDuringTheAttemptAtACrashSuspectIsNoFailure() {
        Broker broker = cluster.node(server.url());
        cluster.node(server.url());
        Cluster.client(broker, "good");
        cluster.suspectCrash(broker);
        Transaction attempt = broker.engine().transactions().begin();
        assertThat(attempt.deliver(ActivationOptions.parse(Map.of("queue", "ServerQueue"))
                        .source(broker.engine().catalogs())))
                .hasSize(1);

        server.stop();
        attempt.rollback(RollbackCause.of("The commit failed."));
        attempt.delivered(null);
        server.start();
        await().ignoreExceptions()
                .until(() -> Cluster.session(broker).nextGroup("ServerQueue").isPresent());
        cluster.checkForCrashes(broker);
        cluster.checkForCrashes(broker);

        assertThat(Cluster.next(broker, "ServerQueue").attempt()).isEqualTo(1);
    }

    @Test
    void aDatabaseThatIsDownAtStartIsWaitedForWithOneLogLine() {
        server.stop();
        RetryingStart<Broker> starting = cluster.starting(server.url());
        BrokerTest.assertRefused(BrokerException.STORE_FAILED, () -> starting.await(Duration.ofSeconds(1)))
                .hasMessageContaining("cannot reach");

        server.start();

        Broker broker = ready(starting);
        assertThat(cluster.log)
                .filteredOn(line -> !line.startsWith("INFO"))
                .singleElement()
                .asString()
                .contains("cannot reach", server.url(), "keeps trying");
        assertThat(cluster.log)
                .anyMatch(line ->
                        line.contains(broker.id() + " is open on PostgreSQL") && line.contains("own connections"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDeliveryThatAnOutageBreaksIsNotCounted(boolean shared) {
        Broker broker = shared
                ? cluster.node(cluster.pool(server.url(), Narayana.Enlisting.PLAIN), null)
                : cluster.node(server.url());
        client(broker, "request");
        List<Integer> attempts = new CopyOnWriteArrayList<>();

        listen(broker, delivery -> {
            attempts.add(delivery.messages().iterator().next().attempt());
            if (attempts.size() == 1) {
                server.kill();
                server.start();
                throw new IllegalStateException("the application's own SQL has failed too");
            }
        });

        await().until(() -> attempts.size() == 2);
        assertThat(attempts).containsExactly(1, 1);
    }

    @Test
    void aRestartThatThePoolRidesOutIsLoggedAndExcusesTheApplicationsDeadConnections() {
        Broker broker = cluster.node(server.url());
        List<Integer> attempts = new CopyOnWriteArrayList<>();
        listen(broker, delivery -> {
            attempts.add(delivery.messages().iterator().next().attempt());
            if (attempts.size() == 1) {
                throw new IllegalStateException("the application's pool has handed out a dead connection");
            }
        });
        await().until(() -> !server.query("SELECT pid FROM pg_stat_activity WHERE query LIKE 'LISTEN%'")
                .isEmpty());

        server.kill();
        server.start();
        client(broker, "request");

        await().until(() -> attempts.size() == 2);
        assertThat(attempts).containsExactly(1, 1);
        assertThat(cluster.log).anyMatch(line -> line.contains("cannot reach"));
    }

    @Test
    void aCommitThatAnOutageDelaysIsFinishedWithoutWaitingForRecovery() throws Exception {
        Broker broker = cluster.node(server.url());
        XASession session = new XASession(broker.connect());
        XAResource resource = session.xaResource();
        BranchId xid = new BranchId(1, "01", "02");
        resource.start(xid, XAResource.TMNOFLAGS);
        BrokerTest.send(BrokerTest.talk(session).begin(), "decided");
        resource.end(xid, XAResource.TMSUCCESS);
        resource.prepare(xid);
        server.kill();
        assertThatThrownBy(() -> resource.commit(xid, false))
                .hasFieldOrPropertyWithValue("errorCode", XAException.XA_RETRY);

        server.start();

        await().ignoreExceptions()
                .until(() -> next(broker, "ServerQueue").text().equals("decided"));
        assertThat(resource.recover(XAResource.TMSTARTRSCAN)).containsExactly(xid);
        resource.commit(xid, false);
        assertThat(resource.recover(XAResource.TMSTARTRSCAN)).isEmpty();
    }
}
