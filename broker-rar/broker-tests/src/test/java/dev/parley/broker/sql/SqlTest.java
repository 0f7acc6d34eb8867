package dev.parley.broker.sql;

import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.ReceivedMessage;
import dev.parley.admin.SkippedMessage;
import dev.parley.runtime.broker.Broker;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.broker.Cluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** A broker on PostgreSQL, with a service Jobs for posts beside the usual ones, and a client of its database. */
@Timeout(120)
abstract class SqlTest {

    final Cluster cluster = new Cluster();
    final String url = PostgresServer.common().url();
    private final List<SqlClient> clients = new CopyOnWriteArrayList<>();
    Broker broker;
    BrokerSession session;
    SqlClient sql;

    @BeforeEach
    void open() {
        start();
        execute("CREATE QUEUE JobQueue; CREATE SERVICE Jobs ON QUEUE JobQueue ([DEFAULT], Talk)");
        sql = client();
    }

    @AfterEach
    void close() throws Exception {
        clients.forEach(SqlClient::close);
        cluster.close();
    }

    void start() {
        broker = cluster.starting(url).await(BrokerTest.PATIENCE);
        if (sql == null) {
            broker.definitions().apply(BrokerTest.SERVICES);
        }
        session = Cluster.session(broker);
    }

    SqlClient client() {
        return client(url);
    }

    SqlClient client(String of) {
        SqlClient client = SqlClient.connect(of, cluster.schema);
        clients.add(client);
        return client;
    }

    /** A client in an open transaction. */
    SqlClient inTransaction() {
        SqlClient client = client();
        client.run("BEGIN");
        return client;
    }

    void execute(String statements) {
        broker.definitions().execute(statements);
    }

    ReceivedMessage next(String queue) {
        return Cluster.next(broker, queue);
    }

    /** Waits until no request is left, and receives all that the queue has. */
    List<String> drain(String queue) {
        awaitApplied();
        List<String> all = new ArrayList<>();
        for (List<String> more = List.of(""); !more.isEmpty(); all.addAll(more)) {
            more = BrokerTest.describe(session.receive(queue).messages());
        }
        return all;
    }

    void awaitApplied() {
        await().atMost(Duration.ofSeconds(100)).until(() -> sql.waitingRequests() == 0);
    }

    List<SkippedMessage> setAside() {
        awaitApplied();
        return broker.views().skippedMessages().stream().toList();
    }
}
