package dev.parley.admin.metrics;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.DialogState;
import dev.parley.ReceivedMessage;
import dev.parley.admin.BrokerViews;
import dev.parley.admin.EndpointInfo;
import dev.parley.engine.inspect.MetricsSnapshot;
import dev.parley.engine.node.Limits;
import dev.parley.engine.provider.DatabaseLogin;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.Brokers;
import dev.parley.runtime.broker.RetryingStart;
import dev.parley.runtime.config.Settings;
import dev.parley.testing.PostgresServer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real brokers with metrics, on a clock that moves only when told to. */
@Timeout(90)
abstract class MetricsFixture {
    static final Duration PATIENCE = Duration.ofSeconds(40);

    @TempDir
    Path directory;

    final ExecutorService threads = Executors.newCachedThreadPool();
    Broker broker;
    BrokerSession session;
    Metrics metrics;

    private final AtomicLong now = new AtomicLong(System.currentTimeMillis());
    private final List<Broker> opened = new ArrayList<>();
    private StoreLocation location;

    @AfterEach
    void stop() {
        opened.forEach(Broker::close);
        threads.shutdown();
    }

    void start(boolean postgres) {
        location = postgres
                ? new StoreLocation.Url(
                        new DatabaseLogin(PostgresServer.common().url(), PostgresServer.USER, null),
                        PostgresServer.newSchemaName(),
                        8)
                : new StoreLocation.Directory(directory.resolve("store"));
        use(anotherNode());
        execute("""
                CREATE QUEUE Replies; CREATE SERVICE Client ON QUEUE Replies;
                CREATE QUEUE Orders; CREATE SERVICE Server ON QUEUE Orders ([DEFAULT])""");
    }

    void restart() {
        broker.close();
        use(anotherNode());
    }

    Broker anotherNode() {
        return open(location);
    }

    Broker open(StoreLocation where) {
        Broker made = Brokers.open(
                        new Settings(where, Limits.DEFAULT), () -> threads, () -> Instant.ofEpochMilli(now.get()))
                .await(RetryingStart.DEFAULT_WAIT);
        opened.add(made);
        return made;
    }

    void execute(String statements) {
        broker.definitions().execute(statements);
    }

    void advance(long seconds) {
        now.addAndGet(seconds * 1000);
    }

    Dialog send(String service, String... texts) {
        Dialog dialog =
                session.dialog().from("Client").to(service).encryption(false).begin();
        Stream.of(texts).forEach(text -> dialog.send("DEFAULT", text));
        return dialog;
    }

    static ReceivedMessage next(BrokerSession session, String queue) {
        return session.receive(queue).waitUpTo(PATIENCE).first().orElseThrow();
    }

    MetricsSnapshot.QueueFigures orders() {
        return metrics.snapshot().queue("Orders").orElseThrow();
    }

    BrokerViews views() {
        return broker.engine().views();
    }

    static ConditionFactory await() {
        return Awaitility.await()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .atMost(PATIENCE);
    }

    /** Checks the metrics, which come from the store's counters, against the views, which read every row. */
    static void assertStates(Broker of, Map<DialogState, Long> expected) {
        await().untilAsserted(() -> {
            Map<DialogState, Long> tallied = new EnumMap<>(
                    new Metrics(of.engine().inspector()).snapshot().endpoints());
            tallied.values().removeIf(count -> count == 0);
            assertThat(tallied)
                    .isEqualTo(expected)
                    .isEqualTo(of.engine().views().endpoints().stream()
                            .collect(groupingBy(EndpointInfo::state, counting())));
        });
    }

    private void use(Broker node) {
        broker = node;
        session = node.session(null);
        metrics = new Metrics(node.engine().inspector());
    }
}
