package dev.parley.jms;

import static dev.parley.jms.JmsTest.ORDERS;
import static dev.parley.jms.JmsTest.PATIENCE;
import static dev.parley.testing.broker.Narayana.MANAGER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.parley.engine.node.Limits;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.Brokers;
import dev.parley.runtime.broker.RetryingStart;
import dev.parley.runtime.config.Settings;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.broker.Narayana;
import io.agroal.api.AgroalDataSource;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.transaction.RollbackException;
import jakarta.transaction.Synchronization;
import java.sql.Connection;
import java.sql.Statement;
import java.time.InstantSource;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** On a shared datasource, a message that one transaction cannot see is not hidden from the later ones. */
class SharedSelectorTest {

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AgroalDataSource datasource =
            Narayana.pool(PostgresServer.common().url(), Narayana.Enlisting.PLAIN);
    private final Broker broker = Brokers.open(
                    new Settings(
                            new StoreLocation.Datasource("java:/Test", PostgresServer.newSchemaName()), Limits.DEFAULT),
                    Narayana.host(threads, datasource, null),
                    InstantSource.system())
            .await(RetryingStart.DEFAULT_WAIT);
    private final JMSContext context = OneConnectionTest.contextOf(broker, JMSContext.AUTO_ACKNOWLEDGE);
    private final JMSConsumer consumer = context.createConsumer(ORDERS, "JMSPriority > 0");

    @AfterEach
    void close() throws Exception {
        // This takes the transaction off the thread if the test has failed in it.
        MANAGER.suspend();
        context.close();
        broker.close();
        datasource.close();
        threads.shutdown();
    }

    @Test
    void aMessageComesBackAfterASearchBetweenTheFlushAndARollback() throws Exception {
        send();
        MANAGER.begin();
        assertThat(consumer.receiveBodyNoWait(String.class)).isEqualTo("order");
        Narayana.REGISTRY.registerInterposedSynchronization(new Synchronization() {
            @Override
            public void beforeCompletion() {
                assertThat(consumer.receiveNoWait()).isNull();
                Narayana.REGISTRY.setRollbackOnly();
            }

            @Override
            public void afterCompletion(int status) {}
        });
        assertThatThrownBy(MANAGER::commit).isInstanceOf(RollbackException.class);

        assertThat(consumer.receiveBody(String.class, PATIENCE)).isEqualTo("order");
    }

    @Test
    void aSearchInAnOldSnapshotIsRefused() throws Exception {
        MANAGER.begin();
        try (Connection connection = datasource.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1");
        }
        threads.submit(this::send).get();
        Throwable refusal = catchThrowable(consumer::receiveNoWait);
        MANAGER.rollback();

        assertThat(consumer.receiveBodyNoWait(String.class)).isEqualTo("order");
        assertThat(refusal).hasMessageContaining("Use READ COMMITTED");
    }

    private void send() {
        try (JMSContext sender = OneConnectionTest.contextOf(broker, JMSContext.AUTO_ACKNOWLEDGE)) {
            sender.createProducer().send(ORDERS, "order");
        }
    }
}
