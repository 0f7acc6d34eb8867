package dev.parley.broker.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.admin.BrokerViews;
import dev.parley.broker.sql.SqlClient;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.postgres.script.Schema;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.Brokers;
import dev.parley.runtime.config.Settings;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.broker.Cluster;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The guarantees under rollbacks, savepoints, moves, timers, parking, DDL and sends from SQL, all at once. */
@Timeout(180)
class RandomWorkloadTest {

    private static final long SEED = Long.getLong("turmoil.seed", 1);
    private static final int STEPS = Integer.getInteger("turmoil.steps", 60);
    private static final List<String> QUEUES = List.of("ServerQueue", "SpareQueue");
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Broker> nodes = new ArrayList<>();
    private final RandomWorkload workload = new RandomWorkload(nodes, SEED);
    private Supplier<SqlClient> sqlClients = () -> null;
    private volatile boolean over;

    @AfterEach
    void stop() throws InterruptedException {
        over = true;
        nodes.forEach(Broker::close);
        threads.shutdown();
        assertThat(threads.awaitTermination(30, TimeUnit.SECONDS))
                .as("every thread ends")
                .isTrue();
    }

    @Test
    void onceAndInOrderWithOneOwnerPerGroupOnSqlite(@TempDir Path directory) throws Exception {
        open(Map.of("store", directory.toString()));
        run();
    }

    @Test
    void onceAndInOrderWithOneOwnerPerGroupOnTwoPostgresNodes() throws Exception {
        Map<String, String> settings = Map.of(
                "store", PostgresServer.common().url(),
                "user", PostgresServer.USER,
                "schema", PostgresServer.newSchemaName());
        open(settings);
        open(settings);
        sqlClients = () -> SqlClient.connect(settings.get("store"), new Schema(settings.get("schema")));
        run();
    }

    private void open(Map<String, String> settings) {
        nodes.add(Brokers.open(Settings.resolve(settings, null), () -> threads, InstantSource.system())
                .await(PATIENCE));
    }

    private void run() throws Exception {
        Broker first = nodes.get(0);
        startServing(first);
        for (Future<?> client :
                threads.invokeAll(List.<Callable<Object>>of(this::client, this::client, this::client))) {
            client.get();
        }
        first.engine().catalogs().edit(draft -> {
            draft.enableBroker(true);
            draft.alterQueue(RandomWorkload.queue(draft, "ServerQueue").withEnabled(true));
        });

        await().atMost(PATIENCE)
                .until(() -> !workload.surprises.isEmpty() || size(workload.replies) >= size(workload.requests));
        assertThat(workload.surprises).isEmpty();
        workload.requests.forEach((dialog, sent) ->
                assertThat(workload.replies.getOrDefault(dialog, List.of())).isEqualTo(sent));
        assertThat(workload.counts)
                .isNotEmpty()
                .allSatisfy((group, counts) -> assertThat(counts.stream().sorted())
                        .containsExactlyElementsOf(
                                IntStream.rangeClosed(1, counts.size()).boxed().toList()));

        try (BrokerSession session = Cluster.session(first)) {
            workload.requests.keySet().forEach(dialog -> session.resume(dialog).end());
        }
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(remains(first.engine().views())).isEmpty());
        assertThat(workload.surprises).isEmpty();
    }

    private void startServing(Broker first) {
        first.definitions().apply(BrokerTest.SERVICES);
        first.definitions()
                .execute(
                        "CREATE QUEUE SpareQueue; ALTER QUEUE ClientQueue WITH POISON_MESSAGE_HANDLING (STATUS = OFF)");
        PoisonHandling parking = new PoisonHandling(true, PoisonHandling.Action.PARK, 2, 0, null);
        first.engine()
                .catalogs()
                .edit(draft -> QUEUES.forEach(queue ->
                        draft.alterQueue(RandomWorkload.queue(draft, queue).with(parking))));
        for (Broker node : nodes) {
            for (String queue : QUEUES) {
                Cluster.listen(
                        node,
                        delivery -> workload.serveAsListener(delivery.session(), delivery.messages()),
                        "queue",
                        queue);
            }
        }
        repeat(workload::serveByReceiving);
        repeat(workload::serveByReceiving);
        repeat(workload::collectReplies);
        repeat(workload::retryParkedGroups);
    }

    private Object client() {
        List<UUID> own = new ArrayList<>();
        try (SqlClient sql = sqlClients.get()) {
            for (int step = 1; step <= STEPS; step++) {
                workload.request(own);
                if (sql != null && workload.oneIn(2)) {
                    workload.requestFromSql(sql, own);
                }
                if (step % 5 == 0) {
                    workload.changeDefinitions();
                }
            }
        }
        return own;
    }

    private void repeat(Runnable step) {
        threads.execute(() -> {
            try {
                await().pollInSameThread()
                        .pollInterval(Duration.ofMillis(2))
                        .forever()
                        .until(() -> {
                            step.run();
                            return over;
                        });
            } catch (RuntimeException e) {
                workload.surprises.add(e);
            }
        });
    }

    private static List<?> remains(BrokerViews views) {
        return Stream.of(views.endpoints(), views.groups(), views.parkedGroups(), views.transmissionQueue())
                .flatMap(query -> query.stream())
                .toList();
    }

    private static int size(Map<UUID, List<String>> lists) {
        return lists.values().stream().mapToInt(List::size).sum();
    }
}
