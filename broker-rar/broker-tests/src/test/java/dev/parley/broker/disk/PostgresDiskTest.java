package dev.parley.broker.disk;

import static dev.parley.broker.disk.Shop.assertFails;
import static dev.parley.broker.disk.Shop.branch;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerException;
import dev.parley.admin.EndpointInfo;
import dev.parley.broker.disk.FailingDisk.Fault;
import dev.parley.broker.disk.PostgresBroker.Mode;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.postgres.script.Schema;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.fixture.NetworkedBroker;
import io.agroal.api.AgroalDataSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** PostgreSQL's log is flushed before the broker returns, and a disk that fails under PostgreSQL loses nothing. */
@Timeout(120)
@EnabledOnOs(OS.LINUX)
class PostgresDiskTest {

    private static PostgresServer server;
    private static FailingDisk disk;

    @TempDir
    Path scratch;

    private final Schema schema = new Schema(PostgresServer.newSchemaName());

    @BeforeAll
    static void startServer() throws IOException {
        // With these settings only a commit flushes the log, so the tests detect one that does not.
        server = new PostgresServer(
                "wal_writer_delay = 10s",
                "wal_writer_flush_after = 1GB",
                "bgwriter_lru_maxpages = 0",
                "autovacuum = off",
                "wal_level = logical",
                "restart_after_crash = off");
        disk = new FailingDisk(server.data().toRealPath());
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @AfterEach
    void repair() throws IOException {
        disk.repair();
        if (isDown()) {
            server.start();
        }
    }

    @ParameterizedTest
    @EnumSource
    void theFlushedLogCoversWhatHasReturned(Mode mode) throws Throwable {
        try (PostgresBroker broker = broker(mode);
                NetworkedBroker bank = new NetworkedBroker(
                        new StoreLocation.Directory(scratch.resolve("bank")), scratch, Duration.ZERO)) {
            server.execute("SELECT pg_create_logical_replication_slot('%s', 'test_decoding', false, true)"
                    .formatted(schema.name()));
            Shop shop = Shop.defined(broker.node);
            assertThat(flushed()).contains("WorkQueue");
            broker.aboutToSend("one phase").execute();
            assertThat(flushed()).contains(hex("one phase"));
            if (mode == Mode.OWN) {
                XAResource resource = shop.sending("two phases");
                resource.prepare(branch("two phases"));
                assertThat(flushed())
                        .contains(hex("two phases"), "PREPARE TRANSACTION")
                        .doesNotContain("COMMIT PREPARED");
                resource.commit(branch("two phases"), false);
                assertThat(flushed()).contains("COMMIT PREPARED");
            }
            shop.calledBy(bank).send("DEFAULT", "from afar");
            Shop.awaitAcknowledgement(bank);
            assertThat(flushed()).contains(hex("from afar"));
        }
    }

    @Test
    void aSessionThatWouldNotFlushIsRefusedHoweverLateItSaysSo() throws Throwable {
        try (PostgresBroker broker = broker(Mode.SHARED)) {
            Shop shop = Shop.defined(broker.node);
            Executable commit = broker.aboutToSend("hasty");
            broker.execute("SET LOCAL synchronous_commit = off");
            assertThatThrownBy(commit::execute).hasStackTraceContaining("synchronous_commit is off");

            server.execute("ALTER ROLE postgres SET synchronous_commit = off");
            broker.pool.flush(AgroalDataSource.FlushMode.ALL);
            await().until(() -> catchThrowable(
                            () -> shop.aboutToSend(UUID.randomUUID().toString()).commit())
                    != null);
            assertThatThrownBy(() -> broker.node.run("CREATE QUEUE Hasty"))
                    .hasMessageContaining("synchronous_commit is off");
            assertThat(shop.waitingIn("ServerQueue")).doesNotContain("hasty");
        } finally {
            server.execute("ALTER ROLE postgres RESET synchronous_commit");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aFullDiskFailsTransactionsCleanlyAndCountsNoFailure(Mode mode) throws Throwable {
        // More than fits on the pages that the tables have.
        String bulky = "bulky ".repeat(5_000);
        server.execute(schema.ddl() + "CREATE TABLE %s.orders (id int)".formatted(schema.name()));
        restartWith(Fault.NO_SPACE, server.query("""
                SELECT pg_relation_filepath(unnest(ARRAY[reltoastrelid, '%1$s.orders'::regclass::oid]))
                FROM pg_class WHERE oid = '%1$s.message'::regclass""".formatted(schema.name())));
        try (PostgresBroker broker = broker(mode)) {
            Shop shop = Shop.defined(broker.node);
            Shop.send(broker.node.session, "Worker", "job");
            disk.fail();

            assertThatThrownBy(broker.aboutToSend(bulky)::execute)
                    .hasStackTraceContaining("No space left on device")
                    .hasStackTraceContaining("free space");
            if (mode == Mode.OWN) {
                XAResource resource = shop.sending(bulky);
                assertFails(XAException.XA_RBROLLBACK, () -> resource.prepare(branch(bulky)));
            }
            List<Integer> attempts = new CopyOnWriteArrayList<>();
            shop.listen(delivery -> delivery.messages().forEach(job -> {
                attempts.add(job.attempt());
                if (mode == Mode.SHARED && attempts.size() % 2 == 0) {
                    broker.execute("INSERT INTO %s.orders VALUES (1)".formatted(schema.name()));
                }
                job.dialog().send("DEFAULT", bulky);
            }));
            await().until(() -> attempts.size() > 5 || attempts.contains(2));

            disk.repair();
            await().until(() -> shop.waitingIn("WorkQueue").isEmpty());
            broker.aboutToSend("afterwards").execute();
            assertThat(attempts).containsOnly(1);
            assertThat(shop.waitingIn("ClientQueue")).containsExactly(bulky);
            assertThat(shop.waitingIn("ServerQueue")).containsExactly("afterwards");
        }
    }

    @Test
    void aCommitThatPostgresDiesOfIsNeverCalledARollback() throws Throwable {
        restartWith(Fault.SYNC_ERROR, logFiles());
        try (PostgresBroker broker = broker(Mode.OWN)) {
            Shop shop = Shop.defined(broker.node);
            Shop.send(broker.node.session, "Worker", "probe");

            // If background work meets the fault first, the test's own commit never happens, so it is repeated.
            Throwable report;
            int round = 0;
            do {
                String text = "last words " + round++;
                XAResource resource = shop.sending(text);
                report = failing(broker, () -> resource.commit(branch(text), true));
            } while (shop.waitingIn("ServerQueue").isEmpty());
            assertThat(report).hasFieldOrPropertyWithValue("errorCode", XAException.XAER_RMFAIL);

            do {
                report = failing(broker, () -> broker.node.run("CREATE QUEUE Late"));
            } while (broker.node
                    .broker
                    .engine()
                    .catalogs()
                    .latest()
                    .queues()
                    .find(QualifiedName.parse("Late"))
                    .isEmpty());
            assertThat(report).hasFieldOrPropertyWithValue("errorNumber", BrokerException.OUTCOME_UNKNOWN);

            XAResource voter = shop.sending("no vote");
            assertThat(failing(broker, () -> voter.prepare(branch("no vote"))))
                    .hasFieldOrPropertyWithValue("errorCode", XAException.XA_RBROLLBACK);
            await().until(() ->
                    server.query("SELECT gid FROM pg_prepared_xacts").isEmpty());
            assertThat(shop.waitingIn("ServerQueue")).singleElement().asString().startsWith("last words");
        }
    }

    @Test
    void aFullLogOnlyDelaysAPreparedBranch() throws Throwable {
        restartWith(Fault.NO_SPACE, logFiles());
        try (PostgresBroker broker = broker(Mode.OWN)) {
            Shop shop = Shop.defined(broker.node);
            Shop.send(broker.node.session, "Server", "pay");
            EndpointInfo payee = broker.node.target(broker.node.initiator("pay"));
            XAResource resource = shop.paying(payee);
            resource.prepare(branch("pay"));

            disk.fail();
            CompletableFuture<Throwable> commit =
                    CompletableFuture.supplyAsync(() -> catchThrowable(() -> resource.commit(branch("pay"), false)));
            recoverWith(Fault.NO_SPACE);

            await().ignoreExceptions().until(() -> shop.waitingIn("ClientQueue").equals(List.of("paid")));
            // The broker waits for PostgreSQL for a while, and then tells the transaction manager to retry.
            if (commit.get() != null) {
                assertThat(commit.get()).hasFieldOrPropertyWithValue("errorCode", XAException.XA_RETRY);
                resource.commit(branch("pay"), false);
            }
            assertThat(server.log()).containsPattern("PANIC: +could not write .* No space left");
            assertThat(resource.recover(XAResource.TMSTARTRSCAN)).isEmpty();
            assertThat(shop.waitingIn("ServerQueue")).isEmpty();
        }
    }

    /** What a call throws while the log cannot be synced. Returns once the broker has reconnected. */
    private static Throwable failing(PostgresBroker broker, ThrowingCallable call) throws IOException {
        disk.fail();
        Throwable report = catchThrowable(call);
        recoverWith(Fault.SYNC_ERROR);
        await().ignoreExceptions().until(() -> !broker.node.isLocked(broker.node.initiator("probe")));
        return report;
    }

    private PostgresBroker broker(Mode mode) throws IOException {
        return new PostgresBroker(server, schema, mode, scratch);
    }

    /** The transactions since the last call whose last record is in the flushed part of the log. */
    private String flushed() {
        return String.join(
                "\n",
                server.query("SELECT data FROM pg_logical_slot_get_changes('%s', pg_current_wal_flush_lsn(), NULL)"
                        .formatted(schema.name())));
    }

    private static String hex(String text) {
        return HexFormat.of().formatHex(text.getBytes(UTF_8));
    }

    private static List<String> logFiles() {
        return IntStream.range(1, 9)
                .mapToObj(segment -> "pg_wal/0000000100000000%08X".formatted(segment))
                .toList();
    }

    private static void restartWith(Fault fault, List<String> files) {
        server.stop();
        startWith(fault, files);
    }

    /** PostgreSQL stops when it cannot write its log. */
    private static void recoverWith(Fault fault) throws IOException {
        await().until(PostgresDiskTest::isDown);
        disk.repair();
        startWith(fault, logFiles());
    }

    private static boolean isDown() {
        return Files.notExists(server.data().resolve("postmaster.pid"));
    }

    private static void startWith(Fault fault, List<String> files) {
        List<String> options = new ArrayList<>(List.of("-D", "-o", "/dev/null"));
        options.addAll(disk.straceOptions(fault, files.toArray(String[]::new)));
        server.startUnder(Strace.command(options));
    }
}
