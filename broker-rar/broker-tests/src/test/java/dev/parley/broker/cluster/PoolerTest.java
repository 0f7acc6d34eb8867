package dev.parley.broker.cluster;

import static dev.parley.testing.broker.Cluster.client;
import static dev.parley.testing.broker.Cluster.listen;
import static dev.parley.testing.broker.Cluster.next;
import static dev.parley.testing.broker.Cluster.session;
import static dev.parley.testing.broker.Narayana.MANAGER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.engine.store.BranchId;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.session.XASession;
import dev.parley.testing.PgBouncer;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.broker.Cluster;
import dev.parley.testing.broker.Narayana.Enlisting;
import jakarta.transaction.Transaction;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Behind PgBouncer in transaction mode, with a URL that has no options. */
@Timeout(120)
class PoolerTest {

    private static final int SENDS = 120;
    private static final String SESSION_STATE = """
            SELECT format('%s, %s statements, %s channels', current_setting('transaction_isolation'),
                (SELECT count(*) FROM pg_prepared_statements), (SELECT count(*) FROM pg_listening_channels()))""";

    private final PostgresServer server = PostgresServer.common();
    private final PgBouncer pooler = new PgBouncer(server);
    private final Cluster cluster = new Cluster();

    @AfterEach
    void stop() throws Exception {
        try (pooler) {
            cluster.close();
        }
    }

    @Test
    void onOwnConnectionsExactlyWhatWasCommittedArrives() throws Exception {
        Broker broker = cluster.node(pooler.url("postgres"));

        assertOnlyCommitsArrive(broker, (text, commit) -> {
            try (BrokerSession session = session(broker)) {
                session.begin();
                BrokerTest.send(BrokerTest.talk(session).begin(), text);
                if (commit) {
                    session.commit();
                }
            }
        });

        assertThat(cluster.log).filteredOn(line -> !line.startsWith("INFO")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAIN", "XA"})
    void onTheSharedDatasourceExactlyWhatWasCommittedArrives(Enlisting enlisting) throws Exception {
        Broker broker = cluster.node(cluster.pool(pooler.url("postgres"), enlisting), null);

        assertOnlyCommitsArrive(broker, (text, commit) -> {
            MANAGER.begin();
            client(broker, text);
            if (commit) {
                MANAGER.commit();
            } else {
                MANAGER.rollback();
            }
        });

        assertThat(cluster.log)
                .filteredOn(line -> !line.startsWith("INFO"))
                .singleElement()
                .asString()
                .contains("pooler", "prepareThreshold=0");
    }

    @Test
    void aCommitThatTheApplicationsDriverHasAlreadyNamedIsNotUsedAgain() throws Exception {
        DataSource datasource = cluster.pool(pooler.url("postgres"), Enlisting.PLAIN);
        commitOnSeveralConnections(datasource, 6);
        openSessions("postgres", 12);

        Broker broker = cluster.node(datasource, null);
        for (int i = 0; i < 10; i++) {
            MANAGER.begin();
            client(broker, "request");
            MANAGER.commit();
        }

        assertThat(server.query("SELECT 1 FROM " + cluster.schema.name() + ".message"))
                .hasSize(10);
    }

    @Test
    void parleyWorksAtReadCommittedAndLeavesNothingInThePoolersSessions() throws Exception {
        String database = cluster.schema.name();
        server.execute("CREATE DATABASE " + database);
        server.execute("ALTER DATABASE " + database + " SET default_transaction_isolation = serializable");
        openSessions(database, 4);
        Broker broker = cluster.node(pooler.url(database));

        for (int i = 0; i < 10; i++) {
            XASession session = new XASession(broker.connect());
            BranchId xid = new BranchId(1, "01", "0" + i);
            session.xaResource().start(xid, XAResource.TMNOFLAGS);
            BrokerTest.send(BrokerTest.talk(session).begin(), "request " + i);
            session.xaResource().end(xid, XAResource.TMSUCCESS);
            session.xaResource().prepare(xid);
            session.xaResource().commit(xid, false);
            assertThat(next(broker, "ServerQueue").text()).isEqualTo("request " + i);
        }

        await().until(() -> cluster.log.stream().anyMatch(line -> line.contains("leads to a pooler")));
        assertThat(openSessions(database, 8)).containsOnly("serializable, 0 statements, 0 channels");
    }

    @Test
    void aNodeBehindThePoolerGetsWhatADirectOneSendsWhichKeepsItsNamedStatements() throws Exception {
        DataSource direct = cluster.pool(server.url(), Enlisting.PLAIN);
        Broker sender = cluster.node(direct, null);
        List<String> received = listenAt(cluster.node(pooler.url("postgres")));

        MANAGER.begin();
        for (int i = 0; i < 10; i++) {
            assertThat(session(sender).receive("ClientQueue").messages()).isEmpty();
        }
        String named = ask(direct, "SELECT count(*) FROM pg_prepared_statements WHERE statement LIKE '%.claim%'");
        client(sender, "request");
        MANAGER.commit();

        assertThat(named).isEqualTo("1");
        await().until(() -> received.equals(List.of("request")));
    }

    @Test
    void aLoginThatThePoolerRefusesIsNoOutage() {
        BrokerTest.assertRefused(
                        BrokerException.CONFIGURATION, () -> cluster.node(pooler.url("postgres") + "?user=stranger"))
                .hasMessageContaining("Check the URL, the user");
    }

    private static void commitOnSeveralConnections(DataSource datasource, int connections) throws Exception {
        MANAGER.begin();
        ask(datasource, "SELECT 1");
        if (connections > 1) {
            Transaction outer = MANAGER.suspend();
            commitOnSeveralConnections(datasource, connections - 1);
            MANAGER.resume(outer);
        }
        MANAGER.commit();
    }

    private interface Sending {
        void send(String text, boolean commit) throws Exception;
    }

    private void assertOnlyCommitsArrive(Broker broker, Sending sending) throws Exception {
        List<String> received = listenAt(broker);
        List<String> committed = new CopyOnWriteArrayList<>();
        AtomicInteger count = new AtomicInteger();
        Callable<Void> sender = () -> {
            for (int i = count.incrementAndGet(); i <= SENDS; i = count.incrementAndGet()) {
                boolean commit = i % 3 != 0;
                sending.send("request " + i, commit);
                if (commit) {
                    committed.add("request " + i);
                }
            }
            return null;
        };

        for (Future<Void> done : cluster.threads.invokeAll(Collections.nCopies(4, sender))) {
            done.get();
        }

        await().until(() -> server.query("SELECT 1 FROM " + cluster.schema.name() + ".message")
                .isEmpty());
        assertThat(received).containsExactlyInAnyOrderElementsOf(committed);
    }

    private static List<String> listenAt(Broker broker) {
        List<String> received = new CopyOnWriteArrayList<>();
        listen(broker, delivery -> received.addAll(BrokerTest.describe(delivery.messages())), "maxReaders", "4");
        return received;
    }

    /** Holds so many of the pooler's sessions at once, and describes the state of each. */
    private List<String> openSessions(String database, int sessions) throws SQLException {
        if (sessions == 0) {
            return new ArrayList<>();
        }
        try (Connection connection =
                DriverManager.getConnection(pooler.url(database) + "?prepareThreshold=0", PostgresServer.USER, "")) {
            connection.setAutoCommit(false);
            String state = ask(connection, SESSION_STATE);
            List<String> states = openSessions(database, sessions - 1);
            states.add(state);
            connection.rollback();
            return states;
        }
    }

    private static String ask(DataSource datasource, String query) throws SQLException {
        try (Connection connection = datasource.getConnection()) {
            return ask(connection, query);
        }
    }

    private static String ask(Connection connection, String query) throws SQLException {
        try (ResultSet row = connection.createStatement().executeQuery(query)) {
            row.next();
            return row.getString(1);
        }
    }
}
