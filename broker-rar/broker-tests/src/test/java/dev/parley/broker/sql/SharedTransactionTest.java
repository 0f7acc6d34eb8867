package dev.parley.broker.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.runtime.broker.Broker;
import dev.parley.testing.PgBouncer;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.broker.Cluster;
import dev.parley.testing.broker.Narayana;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** SQL and Java in one transaction, on the shared datasource. */
class SharedTransactionTest extends SqlTest {

    private DataSource pool;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aListenersStatementsAndItsSqlKeepTheirOrder(boolean pooled) throws Exception {
        try (PgBouncer pooler = pooled ? new PgBouncer(PostgresServer.common()) : null) {
            Broker shared = sharedNode(pooled ? pooler.url("postgres") + "?prepareThreshold=0" : url);
            Cluster.listen(shared, delivery -> {
                Dialog dialog = delivery.messages().iterator().next().dialog();
                dialog.send("Reply", "1");
                inSameTransaction(own -> own.run("SELECT parley.send(?, 'Reply', '2')", dialog.handle()));
                dialog.send("Reply", "3");
                inSameTransaction(own -> own.run("SELECT parley.send(?, 'Reply', '4')", dialog.handle()));
                dialog.end();
            });
            Cluster.client(broker, "ask");

            assertThat(next("ClientQueue").text()).isEqualTo("1");
            assertThat(drain("ClientQueue")).containsExactly("2", "3", "4", "END_DIALOG");
            shared.close();
        }
    }

    @Test
    void javaGoesOnWithADialogThatItsOwnTransactionHasBegun() throws Exception {
        BrokerSession joined = Cluster.session(sharedNode(url));
        for (String outcome : List.of("rolled back", "committed")) {
            Narayana.MANAGER.begin();
            UUID handle = inSameTransaction(own -> own.begin(outcome));
            Dialog dialog = joined.resume(handle);
            dialog.send("Request", "from Java");
            inSameTransaction(own -> own.run("SELECT parley.end_conversation(?)", handle));
            assertThat(dialog.canSend()).isFalse();
            if (outcome.equals("committed")) {
                Narayana.MANAGER.commit();
            } else {
                Narayana.MANAGER.rollback();
            }
        }

        assertThat(drain("ServerQueue")).containsExactly("committed", "from Java", "END_DIALOG");
    }

    @Test
    void aRequestThatJavaHasAppliedCannotBeTakenBackByASavepoint() throws Exception {
        BrokerSession joined = Cluster.session(sharedNode(url));
        UUID handle = Cluster.client(broker).handle();
        Narayana.MANAGER.begin();
        Dialog dialog = joined.resume(handle);
        inSameTransaction(own -> own.run("SAVEPOINT s; SELECT parley.send(?, 'Request', 'taken back')", handle));
        dialog.send("Request", "from Java");
        inSameTransaction(own -> own.run("ROLLBACK TO s"));

        assertThatThrownBy(Narayana.MANAGER::commit).hasStackTraceContaining("Do not roll back to an SQL savepoint");
        assertThat(drain("ServerQueue")).isEmpty();
    }

    @Test
    void theDriverIsToldOfARequestUntilItsTransactionEnds() throws Exception {
        PGConnection driver = sql.connection().unwrap(PGConnection.class);
        sql.run("BEGIN");
        sql.begin();
        assertThat(driver.getParameterStatus("default_transaction_read_only")).isEqualTo("on");
        sql.run("SELECT parley.post('Jobs', 'still writable'); COMMIT AND CHAIN");
        assertThat(driver.getParameterStatus("default_transaction_read_only")).isEqualTo("off");
        sql.run("SELECT parley.post('Jobs', 'the next too'); COMMIT");

        assertThat(drain("JobQueue")).hasSize(2);
    }

    private Broker sharedNode(String through) {
        pool = cluster.pool(through, Narayana.Enlisting.PLAIN);
        return cluster.node(pool, null);
    }

    private <T> T inSameTransaction(Function<SqlClient, T> work) {
        try (Connection connection = pool.getConnection()) {
            return work.apply(new SqlClient(connection, cluster.schema));
        } catch (SQLException e) {
            throw new SqlClient.Failure(e);
        }
    }
}
