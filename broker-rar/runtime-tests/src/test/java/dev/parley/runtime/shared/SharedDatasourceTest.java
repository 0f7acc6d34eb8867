package dev.parley.runtime.shared;

import static dev.parley.testing.broker.Cluster.client;
import static dev.parley.testing.broker.Cluster.listen;
import static dev.parley.testing.broker.Cluster.next;
import static dev.parley.testing.broker.Cluster.session;
import static dev.parley.testing.broker.Narayana.MANAGER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerException;
import dev.parley.Dialog;
import dev.parley.ReceivedMessage;
import dev.parley.engine.provider.NodeIdentity;
import dev.parley.runtime.broker.Broker;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.broker.Cluster;
import dev.parley.testing.broker.Narayana;
import dev.parley.testing.broker.Narayana.Enlisting;
import jakarta.transaction.RollbackException;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(90)
class SharedDatasourceTest {

    private final PostgresServer server = PostgresServer.common();
    private final Cluster cluster = new Cluster();
    private final String rows = cluster.schema.name() + ".application";

    private DataSource datasource;
    private Broker broker;

    @AfterEach
    void stop() throws Exception {
        cluster.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAIN", "XA"})
    void aSessionAndAListenerEachWriteInTheApplicationsTransaction(Enlisting enlisting) throws Exception {
        start(enlisting);
        MANAGER.begin();
        insert(datasource, "sender");
        client(broker, "request");
        MANAGER.commit();
        assertThat(transactionIds("message")).isEqualTo(transactionIds("application"));

        listen(broker, delivery -> {
            insert(datasource, "listener");
            delivery.messages()
                    .forEach(message ->
                            session(broker).resume(message.dialog().handle()).send("Reply", "reply"));
        });

        await().until(() -> rows().size() == 2);
        assertThat(transactionIds("message")).isEqualTo(transactionIds("application WHERE note = 'listener'"));
    }

    @Test
    void aRollbackUndoesTheRowAndTheMessage() throws Exception {
        start(Enlisting.PLAIN);
        MANAGER.begin();
        insert(datasource, "row");
        client(broker, "request");
        inCompletion(MANAGER::setRollbackOnly);

        assertThatThrownBy(MANAGER::commit).isInstanceOf(RollbackException.class);

        assertThat(rows()).isEmpty();
        assertThat(transactionIds("endpoint")).isEmpty();
    }

    @Test
    void statementsAfterTheFlushAreWrittenThrough() throws Exception {
        start(Enlisting.PLAIN);
        MANAGER.begin();
        Dialog client = client(broker, "early");
        inCompletion(() -> BrokerTest.send(client, "late", "later").end());

        MANAGER.commit();

        assertThat(BrokerTest.describe(session(broker).receive("ServerQueue").messages()))
                .containsExactly("early", "late", "later", "END_DIALOG");
    }

    @Test
    void aListenerThatSwallowsAnSqlExceptionHasFailedAndLosesNothing() {
        start(Enlisting.PLAIN);
        client(broker, "request");
        AtomicReference<String> lastFailure = new AtomicReference<>();

        listen(broker, delivery -> {
            ReceivedMessage message = delivery.messages().iterator().next();
            insert(datasource, "attempt " + message.attempt());
            if (message.attempt() == 1) {
                assertThatThrownBy(() -> insert(datasource, "attempt 1")).hasMessageContaining("duplicate key");
            }
            message.lastFailure().ifPresent(lastFailure::set);
        });

        await().until(() -> rows().equals(List.of("attempt 2")));
        assertThat(lastFailure.get()).contains("An SQL statement of the application failed earlier");
    }

    @ParameterizedTest
    @ValueSource(strings = {"REPEATABLE READ", "SERIALIZABLE"})
    void anIsolationLevelThatCannotKeepTheGuaranteesIsRefusedByName(String level) throws Exception {
        start(Enlisting.PLAIN);
        MANAGER.begin();
        execute(datasource, "SET TRANSACTION ISOLATION LEVEL " + level);

        BrokerTest.assertRefused(
                        BrokerException.CONFIGURATION,
                        () -> session(broker).receive("ServerQueue").messages())
                .hasMessageContainingAll(level, "Use READ COMMITTED");
        MANAGER.rollback();
    }

    @Test
    void aSecondDatasourceCommitsWithItIfBothAreXA() throws Exception {
        start(Enlisting.XA);
        sendWithRowIn(Enlisting.XA);

        MANAGER.commit();

        assertThat(rows()).containsExactly("elsewhere");
        assertThat(next(broker, "ServerQueue").text()).isEqualTo("request");
    }

    @ParameterizedTest
    @CsvSource({"PLAIN, XA", "XA, PLAIN"})
    void aSecondDatasourceIsRefusedIfOneCannotPrepare(Enlisting shared, Enlisting other) throws Exception {
        start(shared);
        sendWithRowIn(other);

        assertThatThrownBy(MANAGER::commit).hasStackTraceContaining("make every one an XA datasource");

        assertThat(rows()).isEmpty();
        assertThat(transactionIds("message")).isEmpty();
    }

    @Test
    void twoPhasesAreRefusedWhileAnotherServerHasTheSameNodeId() throws Exception {
        start(Enlisting.XA);
        broker = cluster.node(datasource, new NodeIdentity("1", "second"));
        MANAGER.begin();
        client(broker, "one phase");
        MANAGER.commit();

        sendWithRowIn(Enlisting.XA);

        assertThatThrownBy(MANAGER::commit).hasStackTraceContaining("jboss.tx.node.id");
        assertThat(transactionIds("message")).hasSize(1);
    }

    @Test
    void aDatasourceOutsideJtaIsRefused() throws Exception {
        start(Enlisting.NEVER);
        MANAGER.begin();

        assertThatThrownBy(() -> client(broker, "request")).hasMessageContaining("Set jta=true");
        MANAGER.commit();

        assertThat(transactionIds("message")).isEmpty();
    }

    @Test
    void workAfterATimeoutDoesNotCommitOnItsOwn() throws Exception {
        start(Enlisting.PLAIN);
        Dialog client = client(broker);
        MANAGER.setTransactionTimeout(1);
        MANAGER.begin();
        MANAGER.setTransactionTimeout(0);
        BrokerTest.send(client, "before");
        await().until(() -> MANAGER.getStatus() == Status.STATUS_ROLLEDBACK);

        BrokerTest.assertRefused(BrokerException.TRANSACTION_STATE, () -> BrokerTest.send(client, "after"));

        MANAGER.rollback();
        BrokerTest.send(client, "next");
        assertThat(next(broker, "ServerQueue").text()).isEqualTo("next");
    }

    private void start(Enlisting enlisting) {
        datasource = cluster.pool(server.url(), enlisting);
        broker = cluster.node(datasource, new NodeIdentity("1", "first"));
        server.execute("CREATE TABLE " + rows + " (note text PRIMARY KEY)");
    }

    /** The other datasource comes in as late as JPA's flush would bring it. */
    private void sendWithRowIn(Enlisting enlisting) throws Exception {
        DataSource other = cluster.pool(server.url(), enlisting);
        MANAGER.begin();
        client(broker, "request");
        inCompletion(() -> insert(other, "elsewhere"));
    }

    private static void inCompletion(ThrowingCallable work) {
        Narayana.REGISTRY.registerInterposedSynchronization(new Synchronization() {
            @Override
            public void beforeCompletion() {
                assertThatCode(work).doesNotThrowAnyException();
            }

            @Override
            public void afterCompletion(int status) {}
        });
    }

    private void insert(DataSource into, String note) {
        execute(into, "INSERT INTO " + rows + " VALUES ('" + note + "')");
    }

    private static void execute(DataSource on, String sql) {
        try (Connection connection = on.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private List<String> rows() {
        return server.query("SELECT note FROM " + rows);
    }

    private List<String> transactionIds(String table) {
        return server.query("SELECT xmin FROM " + cluster.schema.name() + "." + table);
    }
}
