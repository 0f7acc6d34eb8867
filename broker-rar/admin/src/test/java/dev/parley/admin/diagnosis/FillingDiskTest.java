package dev.parley.admin.diagnosis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.admin.diagnosis.Finding.Kind;
import dev.parley.engine.Engine;
import dev.parley.engine.admission.QuotaUse;
import dev.parley.engine.catalog.object.Quota;
import dev.parley.engine.inspect.MetricsSnapshot;
import dev.parley.engine.model.DiskSpace;
import dev.parley.engine.model.Volume;
import dev.parley.engine.node.Limits;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.vault.KeyFile;
import dev.parley.runtime.broker.BrokerParts;
import dev.parley.runtime.session.BrokerConnection;
import dev.parley.runtime.session.ConnectionSession;
import dev.parley.sqlite.SqliteStore;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An embedded store with no quota, which is told how much of its disk is free. */
class FillingDiskTest {

    private static final int MB = 1 << 20;

    private final List<String> calls = new ArrayList<>();
    private Optional<DiskSpace> disk = free(500);
    private Engine engine;
    private BrokerSession session;

    @BeforeEach
    void open(@TempDir Path directory) {
        Store store = changing(
                Store.class,
                SqliteStore.open(directory),
                (method, result) -> result instanceof StoreTransaction transaction ? onSmallDisk(transaction) : result);
        engine = new Engine(
                store, InstantSource.system(), UUID::randomUUID, Limits.DEFAULT, new KeyFile(directory.resolve("key")));
        run("CREATE QUEUE Inbox; CREATE SERVICE Local ON QUEUE Inbox ([DEFAULT])");
        BrokerConnection connection =
                new BrokerConnection(BrokerParts.sessionContext(engine), BrokerParts.branches(engine), null);
        session = new ConnectionSession(() -> connection);
    }

    @AfterEach
    void close() {
        engine.close();
    }

    @Test
    void theWarningComesFirstAndThenOnlyTheTransmissionQueueIsStoppedShortOfAFullDisk() {
        Dialog waiting = to("Nowhere");
        waiting.send("DEFAULT", new byte[9 * MB]);
        assertThat(warnings()).isEmpty();

        disk = free(2);
        assertThat(warnings())
                .singleElement()
                .satisfies(finding -> assertThat(finding.cause())
                        .contains("2.0 MB free, of 1000.0 MB", "the transmission queue has the most: 9.0 MB"));
        waiting.send("DEFAULT", "fits");

        disk = free(1);
        assertThatThrownBy(() -> waiting.send("DEFAULT", "refused"))
                .hasFieldOrPropertyWithValue("errorNumber", BrokerException.QUEUE_FULL)
                .hasMessageContainingAll("The transmission queue is full", "disk");
        to("Local").send("DEFAULT", "is delivered");

        disk = free(500);
        waiting.send("DEFAULT", "fits again");
        assertThat(warnings()).isEmpty();
    }

    @Test
    void aDiskThatOtherFilesHaveFilledIsReportedAndRefusesNothing() {
        disk = free(99);

        to("Nowhere").send("DEFAULT", new byte[MB]);

        assertThat(warnings())
                .singleElement()
                .satisfies(finding -> assertThat(finding.object()).startsWith("the disk of SQLite in"));
    }

    @Test
    void aTransactionReadsTheTalliesOnceAndOnlyIfItsMessagesHaveABound() {
        sendTen("Local");
        assertThat(calls).doesNotContain("backlog", "transmissionBacklog", "diskSpace");

        disk = Optional.empty();
        sendTen("Nowhere");
        assertThat(calls).doesNotContain("backlog", "transmissionBacklog");

        disk = free(500);
        run("ALTER QUEUE Inbox WITH STATUS = OFF, MAX_BYTES = 1 MB");
        sendTen("Local");
        assertThat(calls).containsOnlyOnce("backlog", "transmissionBacklog", "diskSpace");
    }

    @Test
    void whereTheDiskCannotBeSeenALargeTransmissionQueueIsReportedUntilItHasAQuota() {
        assertThat(unseen(1023L * MB)).isEmpty();
        Fault fault = unseen(1024L * MB).get(0);
        assertThat(fault.cause()).contains("1.0 GB", "cannot see");

        run(fault.remedy());

        assertThat(engine.catalogs().current().options().transmissionQuota()).isEqualTo(new Quota(null, 2048L * MB));
        assertThat(unseen(1024L * MB)).isEmpty();
    }

    private List<Fault> unseen(long bytes) {
        MetricsSnapshot now = engine.inspector().metrics().snapshot(Diagnosis.PATIENCE);
        QuotaUse use = new QuotaUse(now.transmission().use().quota(), new Volume(1000, bytes));
        MetricsSnapshot large = new MetricsSnapshot(
                now.takenAt(),
                now.queues(),
                new MetricsSnapshot.Backlog(1000, Duration.ZERO, use),
                now.endpoints(),
                now.removals(),
                now.lockWaits(),
                0,
                now.requests(),
                Optional.empty(),
                Optional.empty());
        return new SpaceChecks(large, "PostgreSQL").faults().toList();
    }

    private void sendTen(String service) {
        calls.clear();
        session.begin();
        Dialog dialog = to(service);
        for (int i = 0; i < 10; i++) {
            dialog.send("DEFAULT", "text");
        }
        session.commit();
    }

    private Dialog to(String service) {
        return session.dialog().from("Local").to(service).begin();
    }

    private void run(String statements) {
        BrokerParts.definitions(engine, UTF_8).execute(statements);
    }

    private List<Finding> warnings() {
        return new Diagnosis(engine.inspector())
                .findings().stream()
                        .filter(finding -> finding.kind() == Kind.DISK_FILLING)
                        .toList();
    }

    private static Optional<DiskSpace> free(long megabytes) {
        return Optional.of(new DiskSpace(megabytes * MB, 1000L * MB));
    }

    private StoreTransaction onSmallDisk(StoreTransaction real) {
        return changing(StoreTransaction.class, real, (method, result) -> {
            calls.add(method);
            return method.equals("diskSpace") ? disk : result;
        });
    }

    private static <T> T changing(Class<T> type, T real, BiFunction<String, Object, Object> results) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    try {
                        return results.apply(method.getName(), method.invoke(real, arguments));
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
