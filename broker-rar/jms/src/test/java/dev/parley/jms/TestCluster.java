package dev.parley.jms;

import dev.parley.engine.Engine;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.node.Limits;
import dev.parley.engine.provider.DatabaseLogin;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreTime;
import dev.parley.engine.store.StoreUnreachableException;
import dev.parley.engine.vault.KeyFile;
import dev.parley.jms.client.ConnectionConfig;
import dev.parley.jms.client.ConnectionSupplier;
import dev.parley.jms.provider.AbstractXAConnectionFactory;
import dev.parley.jms.provider.ListenerOptions;
import dev.parley.jms.provider.ListenerSource;
import dev.parley.jms.routing.JmsBroker;
import dev.parley.jms.support.JmsOptions;
import dev.parley.postgres.PostgresStore;
import dev.parley.postgres.connection.OwnConnections;
import dev.parley.postgres.script.Schema;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.BrokerEnvironment;
import dev.parley.runtime.broker.Host;
import dev.parley.runtime.session.GroupDelivery;
import dev.parley.testing.PostgresServer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Topic;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Nodes on one PostgreSQL schema. A test can cut a node off, and can move all clocks on, the database's too. */
final class TestCluster implements AutoCloseable {
    private static final Duration STEP = Duration.ofSeconds(10);
    private static final Set<String> WITHOUT_IO =
            Set.of("catalog", "servesSeveralNodes", "brokerId", "description", "alerts", "announce", "close");

    private final PostgresServer server;
    private final Schema schema = new Schema(PostgresServer.newSchemaName());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Node> nodes = new ArrayList<>();
    private final List<AutoCloseable> opened = new ArrayList<>();
    private volatile Duration ahead = Duration.ZERO;

    TestCluster(PostgresServer server) {
        this.server = server;
    }

    Node node() {
        return node(Duration.ZERO, false);
    }

    Node node(Duration skew, boolean command) {
        Node node = new Node(skew, command);
        nodes.add(node);
        node.sweep();
        return node;
    }

    /** Lets time pass in steps, after each of which the connected nodes sweep. */
    void pass(Duration time) {
        for (long step = 0; step < time.dividedBy(STEP); step++) {
            jump(STEP);
        }
    }

    void jump(Duration time) {
        ahead = ahead.plus(time);
        nodes.forEach(Node::sweep);
    }

    @Override
    public void close() throws Exception {
        nodes.forEach(node -> node.connected(true));
        for (AutoCloseable resource : opened) {
            resource.close();
        }
        threads.shutdown();
    }

    private <T extends AutoCloseable> T keep(T resource) {
        opened.add(0, resource);
        return resource;
    }

    final class Node extends AbstractXAConnectionFactory {
        private final Store store;
        private final Broker broker;
        private volatile boolean connected = true;

        private Node(Duration skew, boolean command) {
            DatabaseLogin login = new DatabaseLogin(server.url(), PostgresServer.USER, null);
            store = PostgresStore.opener(new OwnConnections(login, 8), schema, null, threads)
                    .get();
            InstantSource clock = () -> Instant.now().plus(ahead).plus(skew);
            Host host = () -> threads;
            broker = keep(Broker.open(
                    (Store) Proxy.newProxyInstance(
                            Store.class.getClassLoader(),
                            new Class<?>[] {Store.class},
                            (proxy, method, arguments) -> call(method, arguments)),
                    new BrokerEnvironment(
                            Limits.DEFAULT,
                            KeyFile.inHomeDirectory(),
                            StandardCharsets.UTF_8,
                            clock,
                            threads,
                            () -> host.network(clock),
                            command)));
        }

        Engine engine() {
            return broker.engine();
        }

        Catalog catalog() {
            return engine().catalogs().latest();
        }

        JMSContext context() {
            return keep(createContext());
        }

        JMSContext client(String id) {
            JMSContext client = context();
            client.setClientID(id);
            return client;
        }

        /** Subscribes to a topic as the adapter does for a message-driven bean, and returns what that bean receives. */
        List<String> bean(Topic topic) throws JMSException {
            List<String> heard = new CopyOnWriteArrayList<>();
            ListenerSource source = keep(new ListenerSource(
                    new JmsBroker(broker, ParleyQueue::new, ParleyTopic::new),
                    ListenerOptions.parse(Map.of("destination", topic)),
                    JmsOptions.resolve(Map.of()),
                    null));
            keep(broker.activate(
                    source.source(),
                    1,
                    connection -> delivery ->
                            source.deliver((GroupDelivery) delivery, message -> heard.add(JmsTest.text(message)))));
            return heard;
        }

        void connected(boolean value) {
            connected = value;
        }

        void stop() {
            broker.close();
            nodes.remove(this);
        }

        @Override
        protected ConnectionConfig config() {
            return new ConnectionConfig(
                    new JmsBroker(broker, ParleyQueue::new, ParleyTopic::new),
                    () -> ConnectionSupplier.to(broker.connect()),
                    JmsOptions.resolve(Map.of()),
                    false);
        }

        private void sweep() {
            if (connected) {
                engine().sweeper().sweep();
            }
        }

        private Object call(Method method, Object[] arguments) throws Throwable {
            if (!connected && !WITHOUT_IO.contains(method.getName())) {
                throw new StoreUnreachableException("The test has cut this node off.", null);
            }
            if (method.getName().equals("time")) {
                return store.time().map(time -> new StoreTime(time.now() + ahead.toMillis(), time.upSince()));
            }
            try {
                return method.invoke(store, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }
    }
}
