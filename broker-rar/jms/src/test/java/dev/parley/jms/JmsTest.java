package dev.parley.jms;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerSession;
import dev.parley.engine.node.Limits;
import dev.parley.jms.client.ConnectionConfig;
import dev.parley.jms.client.ConnectionSupplier;
import dev.parley.jms.provider.AbstractXAConnectionFactory;
import dev.parley.jms.routing.JmsBroker;
import dev.parley.jms.support.JmsErrors;
import dev.parley.jms.support.JmsHost;
import dev.parley.jms.support.JmsOptions;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.session.BrokerConnection;
import dev.parley.runtime.session.ConnectionSession;
import dev.parley.testing.broker.TestStore;
import jakarta.jms.Destination;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A new broker for each test, on the store that the build has chosen. */
@Timeout(60)
abstract class JmsTest {
    static final long PATIENCE = 10_000;
    static final Queue ORDERS = new ParleyQueue("orders");
    static final Queue DEAD_LETTERS = new ParleyQueue("DLQ");
    static final Topic NEWS = new ParleyTopic("news");

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<AutoCloseable> opened = new CopyOnWriteArrayList<>();
    private volatile Duration ahead = Duration.ZERO;

    Broker broker;
    AbstractXAConnectionFactory factory;
    /** A context with {@code AUTO_ACKNOWLEDGE}. */
    JMSContext context;

    @BeforeEach
    void openBroker(@TempDir Path directory) {
        TestStore store = keep(new TestStore(directory));
        broker = keep(store.open(
                Limits.DEFAULT, () -> InstantSource.system().instant().plus(ahead), threads));
        factory = factory(Map.of(), false);
        context = context(JMSContext.AUTO_ACKNOWLEDGE);
    }

    @AfterEach
    void closeBroker() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
        threads.shutdown();
    }

    <T extends AutoCloseable> T keep(T resource) {
        opened.add(0, resource);
        return resource;
    }

    AbstractXAConnectionFactory factory(Map<String, String> options, boolean managed) {
        return factory(options, managed, JmsHost.NONE);
    }

    AbstractXAConnectionFactory factory(Map<String, String> options, boolean managed, JmsHost host) {
        return new AbstractXAConnectionFactory() {
            @Override
            protected ConnectionConfig config() {
                return new ConnectionConfig(
                        new JmsBroker(broker, ParleyQueue::new, ParleyTopic::new, host),
                        () -> ConnectionSupplier.to(broker.connect()),
                        JmsOptions.resolve(options),
                        managed);
            }
        };
    }

    JMSContext context(int mode) {
        return keep(factory.createContext(mode));
    }

    BrokerSession nativeSession() {
        BrokerConnection connection = broker.connect();
        return keep(new ConnectionSession(() -> connection));
    }

    /** The services Client and Server, on the contract Talk. */
    void defineServices() throws IOException {
        try (InputStream script = JmsTest.class.getResourceAsStream("/services.sql")) {
            broker.definitions().execute(new String(script.readAllBytes(), UTF_8));
        }
    }

    void advance(Duration time) {
        ahead = ahead.plus(time);
    }

    <T> CompletableFuture<T> inBackground(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, threads);
    }

    void send(Destination to, String... texts) {
        for (String text : texts) {
            context.createProducer().send(to, text);
        }
    }

    Message next(Destination from) {
        try (JMSConsumer consumer = context.createConsumer(from)) {
            return requireNonNull(consumer.receive(PATIENCE), "No message came.");
        }
    }

    List<String> drain(Destination from) {
        try (JMSConsumer consumer = context.createConsumer(from)) {
            return drain(consumer);
        }
    }

    static List<String> drain(JMSConsumer consumer) {
        return Stream.generate(() -> consumer.receiveBodyNoWait(String.class))
                .takeWhile(Objects::nonNull)
                .toList();
    }

    static String text(Message message) {
        return JmsErrors.unchecked(() -> message.getBody(String.class));
    }

    static AbstractThrowableAssert<?, ? extends Throwable> assertRefused(
            Class<? extends Exception> type, ThrowingCallable call) {
        return assertThatThrownBy(call).isInstanceOf(type);
    }

    long endpoints() {
        return broker.engine().views().endpoints().stream().count();
    }
}
