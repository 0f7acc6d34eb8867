package dev.parley.runtime.activation;

import static dev.parley.testing.broker.Cluster.client;
import static dev.parley.testing.broker.Cluster.listen;
import static dev.parley.testing.broker.Cluster.session;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.ReceivedMessage;
import dev.parley.runtime.broker.Broker;
import dev.parley.testing.PgBouncer;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.broker.Cluster;
import dev.parley.testing.broker.Narayana;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The database's time limits: a listener that exceeds one has failed, and the database is not said to be down. */
@Timeout(90)
class TimeLimitTest {

    enum Ending {
        RETURNS,
        THROWS,
        SENDS_MUCH,
        RUNS_SQL
    }

    private static final String IDLE = "idle_in_transaction_session_timeout";

    private final PostgresServer server = PostgresServer.common();
    private final Cluster cluster = new Cluster();
    private final String schema = cluster.schema.name();
    private final List<ReceivedMessage> deliveries = new CopyOnWriteArrayList<>();
    private DataSource datasource;
    private Broker broker;

    @AfterEach
    void stop() throws Exception {
        cluster.close();
    }

    @ParameterizedTest
    @CsvSource({
        "false, RETURNS",
        "false, THROWS",
        "false, SENDS_MUCH",
        "true, RETURNS",
        "true, THROWS",
        "true, RUNS_SQL"
    })
    void aListenerThatIdlesTooLongHasFailed(boolean shared, Ending ending) {
        start(shared, limited(IDLE, 400));

        atFirstDelivery(message -> {
            awaitEndOfItsSession();
            switch (ending) {
                case RETURNS -> {}
                case THROWS -> throw new IllegalStateException("too late");
                case SENDS_MUCH -> message.dialog().send("Reply", "x".repeat(4 << 20));
                case RUNS_SQL -> applicationRuns("SELECT 1");
            }
        });

        assertCountedAndNamed(IDLE);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aListenerThatIdlesTooLongForThePoolerHasFailed(boolean shared) throws Exception {
        try (PgBouncer pooler = new PgBouncer(server, "idle_transaction_timeout = 1")) {
            start(shared, pooler.url("postgres"));

            atFirstDelivery(message -> awaitEndOfItsSession());

            assertCountedAndNamed("PgBouncer's idle_transaction_timeout");
            broker.close();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSessionThatIsEndedWithinTheLimitIsNotCounted(boolean shared) {
        start(shared, limited(IDLE, 60_000));

        atFirstDelivery(message -> {
            server.query("SELECT pg_terminate_backend(pid) FROM (" + holders() + ") holder");
            awaitEndOfItsSession();
        });

        assertThat(attempts()).containsExactly(1, 1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aListenerWhoseSendsTakeTooLongToStoreHasFailed(boolean shared) {
        start(shared, limited("statement_timeout", 1000));
        server.execute("""
                CREATE FUNCTION %1$s.dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(30); RETURN NEW; END';
                CREATE TRIGGER slow BEFORE INSERT ON %1$s.message FOR EACH ROW WHEN (NEW.type = 'Reply')
                    EXECUTE FUNCTION %1$s.dawdle()""".formatted(schema));

        atFirstDelivery(message -> message.dialog().send("Reply", "slow"));

        assertCountedAndNamed("statement_timeout");
    }

    @Test
    void aListenerWhoseOwnStatementTakesTooLongHasFailed() {
        start(true, server.url());

        atFirstDelivery(message -> {
            applicationRuns("SET LOCAL statement_timeout = 50");
            applicationRuns("SELECT pg_sleep(30)");
        });

        assertCountedAndNamed("statement_timeout");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTableThatIsLockedForTooLongIsNamedAndNotCounted(boolean shared) throws SQLException {
        start(shared, limited("lock_timeout", 100));
        try (Connection maintenance = server.connect()) {
            maintenance.setAutoCommit(false);

            atFirstDelivery(message -> {
                run(maintenance, "LOCK " + schema + ".tally_entry IN SHARE MODE");
                message.dialog().send("Reply", "held up");
            });
        }

        assertThat(attempts()).startsWith(1, 1);
        assertThat(cluster.log).anyMatch(line -> line.startsWith("WARN") && line.contains("lock_timeout"));
    }

    @Test
    void aLimitOfTheApplicationsOtherConnectionIsNotTakenForParleys() {
        start(false, server.url());
        datasource = cluster.pool(limited("statement_timeout", 200), Narayana.Enlisting.NEVER);

        atFirstDelivery(message -> applicationRuns("SELECT pg_sleep(30)"));

        assertThat(deliveries.get(1).lastFailure().orElseThrow())
                .contains("statement timeout")
                .doesNotContain("the user that Parley connects as");
    }

    @Test
    void aWaitForAGroupOutlastsTheLimitsOnStatementsAndLocks() {
        start(false, limited("statement_timeout", 600) + "%20-c%20lock_timeout=50");
        Dialog client = client(broker);
        try (BrokerSession holder = session(broker)) {
            holder.begin();
            holder.resume(client.handle());
            Future<?> waiter = cluster.threads.submit(() -> BrokerTest.send(client, "patient"));

            await().during(Duration.ofMillis(1500)).until(() -> !waiter.isDone());
            holder.commit();

            assertThat(waiter).succeedsWithin(BrokerTest.PATIENCE);
        }
    }

    @Test
    void aHandWrittenReceiveIsToldOfTheLimit() {
        start(false, limited(IDLE, 400));
        client(broker, "request");
        try (BrokerSession session = session(broker)) {
            session.begin();
            assertThat(session.receive("ServerQueue")
                            .waitUpTo(BrokerTest.PATIENCE)
                            .messages())
                    .hasSize(1);
            awaitEndOfItsSession();

            assertThatThrownBy(session::commit).hasMessageContaining(IDLE);
        }

        assertThat(Cluster.next(broker, "ServerQueue").attempt()).isEqualTo(2);
    }

    private String limited(String setting, int millis) {
        return server.url() + "?options=-c%20" + setting + "=" + millis;
    }

    /** The schema is made with no limit in force. */
    private void start(boolean shared, String url) {
        cluster.node(server.url()).close();
        datasource = shared ? cluster.pool(url, Narayana.Enlisting.PLAIN) : null;
        broker = shared ? cluster.node(datasource, null) : cluster.node(url);
    }

    /** Returns once the message has been delivered again. */
    private void atFirstDelivery(Consumer<ReceivedMessage> work) {
        client(broker, "request");
        listen(
                broker,
                delivery -> {
                    deliveries.add(delivery.messages().iterator().next());
                    if (deliveries.size() == 1) {
                        work.accept(deliveries.get(0));
                    }
                },
                "maxReaders",
                "1");
        await().until(() -> deliveries.size() >= 2);
    }

    private void assertCountedAndNamed(String setting) {
        assertThat(attempts()).startsWith(1, 2);
        assertThat(deliveries.get(1).lastFailure().orElseThrow()).contains(setting);
        assertThat(cluster.log)
                .anyMatch(line -> line.contains("Attempt 1") && line.contains(setting))
                .noneMatch(line -> line.contains("cannot reach"));
    }

    private List<Integer> attempts() {
        return deliveries.stream().map(ReceivedMessage::attempt).toList();
    }

    private void awaitEndOfItsSession() {
        await().until(() -> server.query(holders()).isEmpty());
    }

    private String holders() {
        return "SELECT pid FROM pg_locks WHERE mode = 'RowShareLock' AND relation = '%s.conversation_group'::regclass"
                .formatted(schema);
    }

    private void applicationRuns(String sql) {
        try (Connection connection = datasource.getConnection()) {
            run(connection, sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void run(Connection connection, String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
