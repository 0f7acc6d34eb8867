package dev.parley.amqp;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.parley.admin.MessageInfo;
import dev.parley.engine.catalog.Passwords;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.engine.node.Limits;
import dev.parley.jms.ParleyQueue;
import dev.parley.jms.ParleyTopic;
import dev.parley.jms.client.ConnectionConfig;
import dev.parley.jms.client.ConnectionSupplier;
import dev.parley.jms.provider.AbstractConnectionFactory;
import dev.parley.jms.routing.JmsBroker;
import dev.parley.jms.support.JmsErrors;
import dev.parley.jms.support.JmsOptions;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.config.Settings;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.broker.TestStore;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.Topic;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collections;
import java.util.Deque;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.apache.qpid.jms.JmsQueue;
import org.apache.qpid.jms.JmsTopic;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/** A new broker with an AMQP port for each test, on the store that the build has chosen. The login app may do everything. */
@Timeout(90)
abstract class AmqpTest {
    static final long PATIENCE = 15_000;
    static final String PASSWORD = "secret-of-app";
    static final Queue ORDERS = new JmsQueue("orders");
    static final Queue REPLIES = new JmsQueue("replies");
    static final Queue DEAD_LETTERS = new JmsQueue("DLQ");
    static final Topic NEWS = new JmsTopic("news");

    /** Making and checking a new hash would take longer than most tests. */
    private static final String PASSWORD_HASH = Passwords.hash(PASSWORD);

    final ExecutorService threads = Executors.newCachedThreadPool();
    final List<String> log = new CopyOnWriteArrayList<>();
    private final Deque<AutoCloseable> opened = new ConcurrentLinkedDeque<>();
    private volatile Duration ahead = Duration.ZERO;
    private TestStore store;

    Path directory;
    Broker broker;
    AmqpServer server;

    /** A context of Parley's own JMS client, with {@code AUTO_ACKNOWLEDGE}. */
    JMSContext local;

    @BeforeEach
    void openBroker(@TempDir Path temporary) {
        directory = temporary;
        Awaitility.setDefaultPollDelay(Duration.ZERO);
        Awaitility.setDefaultPollInterval(Duration.ofMillis(5));
        Awaitility.setDefaultTimeout(Duration.ofMillis(PATIENCE));
        Awaitility.pollInSameThread();
        recordLog();
        store = keep(new TestStore(directory));
        broker = openNode();
        broker.engine()
                .catalogs()
                .edit(draft -> draft.principals().create(Principal.Kind.LOGIN, new Name("app"), null, PASSWORD_HASH));
        broker.definitions().execute("CREATE USER app FOR LOGIN app; GRANT CONTROL TO app;");
        server = serve(broker, Map.of());
        local = keep(localFactory().createContext());
    }

    @AfterEach
    void closeBroker() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
        threads.shutdown();
    }

    <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }

    ConnectionFactory localFactory() {
        return factoryOf(broker);
    }

    /** Parley's own JMS client. */
    static ConnectionFactory factoryOf(Broker node) {
        return new AbstractConnectionFactory() {
            @Override
            protected ConnectionConfig config() {
                return new ConnectionConfig(
                        new JmsBroker(node, ParleyQueue::new, ParleyTopic::new),
                        () -> ConnectionSupplier.to(node.connect()),
                        JmsOptions.resolve(Map.of()),
                        false);
            }
        };
    }

    /** On PostgreSQL, a further call gives a second node. */
    Broker openNode() {
        return keep(store.open(
                Limits.DEFAULT, () -> InstantSource.system().instant().plus(ahead), threads));
    }

    AmqpServer serve(Broker node, Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(Map.of(
                "amqpPort",
                "0",
                "store",
                TestStore.KIND == TestStore.Kind.SQLITE ? directory.toString() : "jdbc:postgresql:unused"));
        all.putAll(settings);
        return keep(AmqpServer.start(node, threads, Settings.resolve(all, null)).orElseThrow());
    }

    /** Replaces the port by one with these settings. */
    void serveWith(String... namesAndValues) {
        Map<String, String> settings = new HashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            settings.put(namesAndValues[i], namesAndValues[i + 1]);
        }
        server = serve(broker, settings);
    }

    JmsConnectionFactory qpid(String options) {
        return new JmsConnectionFactory(
                "app",
                PASSWORD,
                "amqp://127.0.0.1:" + server.address().getPort() + (options.isEmpty() ? "" : "?" + options));
    }

    /** A connection of Qpid JMS. */
    JMSContext remote(int mode) {
        return remote(mode, "");
    }

    JMSContext remote(int mode, String options) {
        JMSContext context = qpid(options).createContext(mode);
        keep(() -> {
            try {
                context.close();
            } catch (JMSRuntimeException closedByTheTest) {
                log.add(closedByTheTest.toString());
            }
        });
        return context;
    }

    RawClient raw() {
        return keep(new RawClient(server.address()).open("app", PASSWORD));
    }

    /** The services Client and Server, on the contract Talk. */
    void defineServices() {
        broker.definitions().apply(BrokerTest.SERVICES);
    }

    void advance(Duration time) {
        ahead = ahead.plus(time);
    }

    /** Sends through Parley's own client. A text with a colon is in the group that comes before that. */
    void send(Destination to, String... texts) {
        try (JMSContext sending = local.createContext(JMSContext.SESSION_TRANSACTED)) {
            for (String text : texts) {
                JMSProducer producer = sending.createProducer();
                (text.contains(":")
                                ? producer.setProperty("JMSXGroupID", text.substring(0, text.indexOf(':')))
                                : producer)
                        .send(to, text);
            }
            sending.commit();
        }
    }

    static String[] numbered(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(number -> prefix + number).toArray(String[]::new);
    }

    /** Receives through Parley's own client. */
    Message next(Destination from) {
        try (JMSConsumer consumer = local.createConsumer(from)) {
            return next(consumer);
        }
    }

    static Message next(JMSConsumer consumer) {
        return requireNonNull(consumer.receive(PATIENCE), "No message came.");
    }

    static List<String> texts(JMSConsumer consumer, int count) {
        return Stream.generate(() -> text(next(consumer))).limit(count).toList();
    }

    /** What the queue holds, whether or not it is locked. */
    List<String> waiting(Queue queue) {
        return JmsErrors.unchecked(() -> {
            try (QueueBrowser browser = local.createBrowser(queue)) {
                Enumeration<?> messages = browser.getEnumeration();
                return Collections.list(messages).stream()
                        .map(message -> text((Message) message))
                        .toList();
            }
        });
    }

    void awaitWaiting(Queue queue, String... texts) {
        await().untilAsserted(() -> assertThat(waiting(queue)).containsExactly(texts));
    }

    /** The failed attempts of each message in a JMS queue. */
    List<Integer> failures(String queue) {
        return broker.views().queue(queue).stream().map(MessageInfo::failures).toList();
    }

    static String text(Message message) {
        return JmsErrors.unchecked(() -> message.getBody(String.class));
    }

    private void recordLog() {
        AppenderBase<ILoggingEvent> recorder = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                log.add(event.getLevel() + " " + event.getFormattedMessage());
            }
        };
        recorder.start();
        ch.qos.logback.classic.Logger ours = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("dev.parley");
        ours.addAppender(recorder);
        keep(() -> {
            ours.detachAppender(recorder);
            assertThat(log).noneMatch(line -> line.contains("unexpected"));
        });
    }
}
