package dev.parley.jms;

import static dev.parley.jms.JmsTest.NEWS;
import static dev.parley.testing.broker.Narayana.MANAGER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.parley.engine.node.Limits;
import dev.parley.engine.provider.DatabaseLogin;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.engine.vault.KeyFile;
import dev.parley.jms.client.ConnectionConfig;
import dev.parley.jms.client.ConnectionSupplier;
import dev.parley.jms.provider.AbstractXAConnectionFactory;
import dev.parley.jms.routing.JmsBroker;
import dev.parley.jms.support.JmsOptions;
import dev.parley.postgres.PostgresStore;
import dev.parley.postgres.connection.Connections;
import dev.parley.postgres.connection.OwnConnections;
import dev.parley.postgres.script.Schema;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.BrokerEnvironment;
import dev.parley.runtime.broker.Brokers;
import dev.parley.runtime.broker.Host;
import dev.parley.runtime.broker.RetryingStart;
import dev.parley.runtime.config.Settings;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.broker.Narayana;
import io.agroal.api.AgroalDataSource;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The publishing thread has a pool of one connection. The broker's background threads have other connections. */
class OneConnectionTest {

    private final String url = PostgresServer.common().url();
    private final String schema = PostgresServer.newSchemaName();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final InstantSource clock = InstantSource.system();
    private final ParleyJmsConnectionFactory otherNode =
            new ParleyJmsConnectionFactory(Map.of("store", url, "user", PostgresServer.USER, "schema", schema));
    private final JMSContext other = otherNode.createContext();

    @AfterEach
    void close() {
        other.close();
        otherNode.close();
        threads.shutdown();
    }

    @Test
    void onOwnConnections() {
        Thread publisher = Thread.currentThread();
        Connections own = new OwnConnections(new DatabaseLogin(url, PostgresServer.USER, null), 1);
        Connections limited = (Connections) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Connections.class},
                (proxy, method, arguments) -> method.getName().equals("forTask") && Thread.currentThread() == publisher
                        ? own.forTransaction()
                        : method.invoke(own, arguments));
        Host host = () -> threads;
        BrokerEnvironment environment = new BrokerEnvironment(
                Limits.DEFAULT,
                KeyFile.inHomeDirectory(),
                StandardCharsets.UTF_8,
                clock,
                threads,
                () -> host.network(clock),
                false);
        try (Broker broker = Broker.open(
                        PostgresStore.opener(limited, new Schema(schema), null, threads)
                                .get(),
                        environment);
                JMSContext context = contextOf(broker, JMSContext.SESSION_TRANSACTED)) {
            publishWhileAnotherNodeSubscribes(context, context::commit);
        }
    }

    @Test
    void onASharedDatasource() {
        Thread publisher = Thread.currentThread();
        try (AgroalDataSource one = Narayana.pool(url, Narayana.Enlisting.PLAIN);
                AgroalDataSource background = Narayana.pool(url, Narayana.Enlisting.PLAIN)) {
            one.getConfiguration().connectionPoolConfiguration().setMaxSize(1);
            DataSource limited = (DataSource) Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {DataSource.class},
                    (proxy, method, arguments) ->
                            method.invoke(Thread.currentThread() == publisher ? one : background, arguments));
            Settings settings = new Settings(new StoreLocation.Datasource("java:/Test", schema), Limits.DEFAULT);
            try (Broker broker = Brokers.open(settings, Narayana.host(threads, limited, null), clock)
                            .await(RetryingStart.DEFAULT_WAIT);
                    JMSContext context = contextOf(broker, JMSContext.AUTO_ACKNOWLEDGE)) {
                assertThatCode(MANAGER::begin).doesNotThrowAnyException();
                try {
                    publishWhileAnotherNodeSubscribes(
                            context, () -> assertThatCode(MANAGER::commit).doesNotThrowAnyException());
                } finally {
                    // This takes the transaction off the thread if the test has failed in it.
                    assertThatCode(MANAGER::suspend).doesNotThrowAnyException();
                }
            }
        }
    }

    private void publishWhileAnotherNodeSubscribes(JMSContext publisher, Runnable commit) {
        JMSConsumer early = other.createConsumer(NEWS);
        publisher.createProducer().send(NEWS, "first");
        JMSConsumer late = other.createConsumer(NEWS);
        publisher.createProducer().send(NEWS, "second");
        commit.run();

        assertThat(JmsTest.drain(early)).containsExactly("first", "second");
        assertThat(JmsTest.drain(late)).containsExactly("second");
    }

    static JMSContext contextOf(Broker broker, int mode) {
        return new AbstractXAConnectionFactory() {
            @Override
            protected ConnectionConfig config() {
                return new ConnectionConfig(
                        new JmsBroker(broker, ParleyQueue::new, ParleyTopic::new),
                        () -> ConnectionSupplier.to(broker.connect()),
                        JmsOptions.resolve(Map.of()),
                        false);
            }
        }.createContext(mode);
    }
}
