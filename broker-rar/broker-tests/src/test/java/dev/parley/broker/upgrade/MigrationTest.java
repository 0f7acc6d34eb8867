package dev.parley.broker.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.parley.DialogListener;
import dev.parley.admin.MessageInfo;
import dev.parley.broker.disk.FailingDisk;
import dev.parley.broker.disk.Shop;
import dev.parley.broker.disk.Strace;
import dev.parley.engine.provider.DatabaseLogin;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.engine.store.Alert;
import dev.parley.engine.store.StoreUnreachableException;
import dev.parley.engine.upgrade.StoreMigration;
import dev.parley.postgres.PostgresMigration;
import dev.parley.postgres.connection.OwnConnections;
import dev.parley.postgres.script.Schema;
import dev.parley.runtime.activation.ActivationOptions;
import dev.parley.sqlite.Backups;
import dev.parley.sqlite.SqliteMigration;
import dev.parley.testing.ChildJvm;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.broker.Narayana;
import dev.parley.testing.fixture.NetworkedBroker;
import dev.parley.testing.fixture.PostgresDump;
import dev.parley.testing.fixture.StoredFormat;
import io.agroal.api.AgroalDataSource;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * How a store of the first release is migrated. The fixture's bodies are UTF-16, so they read correctly only if they
 * were converted.
 */
@Timeout(120)
class MigrationTest {

    private static final String FIXTURE = "1-utf16";
    private static final int KILLED = 9;
    private static final int BACKLOG = 6_000;

    /** How a node of the first release begins each write. */
    private static final String OLD_WRITE = "SELECT parley.remove_endpoints('{}', '{}', '{}')";

    /** How the first release starts a receive. It reports an unknown column as damage, and advises a restore. */
    private static final List<String> OLD_RECEIVES = List.of(
            "SELECT (dialog).*, (letter).*, others_wait FROM parley.claim('{}', '{}', '{}', '{}', 0, 0, 0, 0, 0)",
            "SELECT (dialog).*, busy_group FROM parley.try_lock_dialog(gen_random_uuid())",
            "SELECT (dialog).*, (letter).* FROM parley.waiting('{}', 0, 0)");

    @TempDir
    Path scratch;

    /** Migrates the store at a path or URL, and dies halfway through the messages. */
    public static void main(String[] arguments) {
        String place = arguments[arguments.length - 1];
        StoreLocation store = place.startsWith("jdbc:")
                ? new StoreLocation.Url(
                        new DatabaseLogin(place, PostgresServer.USER, null), StoreLocation.DEFAULT_SCHEMA, 1)
                : new StoreLocation.Directory(Path.of(place));
        migration(store).run(line -> {
            if (line.startsWith("Converted 3,")) {
                Runtime.getRuntime().halt(KILLED);
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void aKilledMigrationLeavesTheOldFormatAndTheNextShowsItsProgress(StoredFormat format) throws Exception {
        StoreLocation store = format == StoredFormat.POSTGRES ? postgresWithNoBranch() : format.shop(FIXTURE, scratch);
        addBacklog(store);
        List<String> layout = format.layoutOf(store);
        String place = store instanceof StoreLocation.Url url ? url.login().url() : store.identity();

        Process killed = new ProcessBuilder(ChildJvm.command(List.of(), MigrationTest.class.getName(), place))
                .redirectErrorStream(true)
                .start();
        String output = new String(killed.getInputStream().readAllBytes(), UTF_8);

        assertThat(killed.waitFor()).as(output).isEqualTo(KILLED);
        assertThat(format.layoutOf(store)).containsExactlyInAnyOrderElementsOf(layout);
        assertThat(format.formatOf(store)).isEqualTo(1);

        List<String> progress = new ArrayList<>();
        try (StoreMigration again = migration(store)) {
            again.run(progress::add);
        }
        assertThat(progress).filteredOn(line -> line.startsWith("Converted")).hasSizeBetween(9, 10);
        try (NetworkedBroker shop = open(store)) {
            assertThat(shop.views().queue("AuditQueue").stream()
                            .map(MessageInfo::text)
                            .filter("kept"::equals))
                    .hasSize(1 + BACKLOG);
        }
    }

    /** Needs a heap of 5 GiB. */
    @Test
    @Tag("stress")
    @Timeout(600)
    void aBodyThatPostgresCannotSendInOneRowIsMigratedAndReceived() throws Exception {
        int size = 513 << 20;
        StoreLocation.Url store = postgresWithNoBranch();
        try (PostgresDump sql = new PostgresDump(store)) {
            sql.execute("""
                    INSERT INTO parley.message (box, service, sequence, body, %1$s)
                    SELECT 0, owner, (SELECT next_receive FROM parley.endpoint WHERE handle = m.handle),
                        convert_to(repeat('x', %2$d), 'UTF8'), %1$s
                    FROM parley.message m WHERE box = 2""".formatted(
                            "handle, group_id, rank, enqueued_at, owner, priority, contract, kind, type, validation, envelope",
                            size));
        }

        try (NetworkedBroker shop = open(store)) {
            byte[] body = shop.session
                    .receive("AuditQueue")
                    .waitUpTo(Duration.ofMinutes(1))
                    .first()
                    .orElseThrow()
                    .body();
            assertThat(body.length).isEqualTo(size);
            assertThat(body[size - 1]).isEqualTo((byte) 'x');
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aFullDiskIsNamedAndLeavesTheOldFormat() throws Exception {
        StoreLocation store = StoredFormat.SQLITE.shop(FIXTURE, scratch.toRealPath());
        FailingDisk disk = new FailingDisk(Path.of(store.identity()));
        disk.fail();

        Strace.Ending ending = Strace.java(
                scratch,
                disk.straceOptions(FailingDisk.Fault.NO_SPACE, "parley.db-wal"),
                MigrationTest.class,
                store.identity());

        assertThat(ending.output()).contains("too full to migrate", "nothing was changed");
        disk.repair();
        assertThat(StoredFormat.SQLITE.formatOf(store)).isEqualTo(1);
        try (NetworkedBroker shop = open(store)) {
            assertThat(new Shop(shop).waitingIn("AuditQueue")).contains("kept");
        }
    }

    @Test
    void aBackupOfTheFirstReleaseIsRestoredWithItsPreparedBranch() throws Exception {
        Path backup = scratch.resolve("backup");
        try (Connection released = connect(StoredFormat.SQLITE.shop(FIXTURE, scratch));
                Statement sql = released.createStatement()) {
            sql.execute("VACUUM INTO '" + backup + "'");
        }

        Backups.restore(backup, scratch.resolve("restored"));

        try (NetworkedBroker shop = open(new StoreLocation.Directory(scratch.resolve("restored")))) {
            assertThat(shop.views().catalog().isBrokerEnabled()).isFalse();
            shop.broker.connect().xaResource().commit(FixtureContents.PREPARED, false);
            assertThat(new Shop(shop).waitingIn("AuditQueue")).contains("kept", "12 paid");
        }
        try (Connection restored = connect(new StoreLocation.Directory(scratch.resolve("restored")));
                Statement sql = restored.createStatement()) {
            assertThat(sql.executeQuery("PRAGMA auto_vacuum").getInt(1))
                    .as("INCREMENTAL, with which the file can shrink")
                    .isEqualTo(2);
        }
    }

    @Test
    void aDumpOfTheFirstReleaseOpensUnderAnotherNameAsARestoredCopy() throws Exception {
        StoreLocation.Url original = postgresWithNoBranch();
        try (PostgresDump sql = new PostgresDump(original)) {
            sql.dumpAndRestoreAs("copy");
            String count = "SELECT count(*) FROM parley.message";
            List<String> before = sql.column(count);

            try (NetworkedBroker copy = open(new StoreLocation.Url(original.login(), "copy", 8))) {
                assertThat(copy.views().catalog().isBrokerEnabled()).isFalse();
                copy.run("ALTER DATABASE CURRENT SET ENABLE_BROKER");
                assertThat(copy.next("ServerQueue", copy.target(copy.initiator("talking")))
                                .text())
                        .isEqualTo("two");
            }
            assertThat(sql.column(count)).isEqualTo(before);
            assertThat(sql.format()).isEqualTo(1);
            sql.execute(OLD_WRITE);
        }
    }

    @Test
    void whileABranchIsPreparedTheBrokerNamesItAndDoesNoOtherWork() throws Exception {
        StoreLocation store = StoredFormat.POSTGRES.shop(FIXTURE, scratch);
        try (PostgresDump sql = new PostgresDump(store);
                NetworkedBroker shop = open(store)) {
            String branch = sql.column("SELECT gid FROM pg_prepared_xacts WHERE database = current_database()")
                    .get(0);

            assertThat(waitingFor(shop)).contains("prepared transaction '" + branch + "'");
            assertThat(remedy(shop)).contains("transaction manager").doesNotContain("Stop the servers");
            assertThatThrownBy(() -> Shop.send(shop.session, "Server", "early"))
                    .isInstanceOf(StoreUnreachableException.class)
                    .hasMessageContaining(branch);
            assertThatThrownBy(() -> shop.run("CREATE QUEUE Early")).hasMessageContaining(branch);
            assertThatThrownBy(() -> new Shop(shop).waitingIn("AuditQueue")).hasMessageContaining(branch);
            assertThat(sql.format()).isEqualTo(1);
            List<String> heard = new CopyOnWriteArrayList<>();
            DialogListener listener = delivery -> delivery.messages().forEach(message -> heard.add(message.text()));
            List<String> waitsSeenByReaders = new CopyOnWriteArrayList<>();
            shop.broker.activate(ActivationOptions.parse(Map.of("queue", "PlainQueue")), connection -> {
                waitsSeenByReaders.add(waitingFor(shop));
                return listener::onDelivery;
            });

            XAResource recovery = shop.broker.connect().xaResource();
            recovery.forget(FixtureContents.FORCED);
            assertThat(recovery.recover(XAResource.TMSTARTRSCAN)).containsExactly(FixtureContents.PREPARED);
            recovery.commit(FixtureContents.PREPARED, false);

            awaitMigration(shop);
            assertThat(new Shop(shop).waitingIn("AuditQueue")).contains("12 paid");
            await().untilAsserted(() -> assertThat(heard).containsExactlyInAnyOrder("urgent", "grouped"));
            assertThat(waitsSeenByReaders).containsOnly("");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBranchThatIsForcedLetsTheMigrationRunAndIsStillReportedToItsManager(boolean commit) throws Exception {
        try (NetworkedBroker shop = open(StoredFormat.POSTGRES.shop(FIXTURE, scratch))) {
            shop.broker.engine().repairs().forceBranch(FixtureContents.PREPARED.toString(), commit);

            awaitMigration(shop);
            assertThat(new Shop(shop).waitingIn("AuditQueue").contains("12 paid"))
                    .isEqualTo(commit);
            assertThatThrownBy(() -> shop.broker.connect().xaResource().rollback(FixtureContents.PREPARED))
                    .hasFieldOrPropertyWithValue("errorCode", commit ? XAException.XA_HEURCOM : XAException.XA_HEURRB);
        }
    }

    @Test
    void aRunningNodeOfTheFirstReleaseIsWaitedForAndThenShutOut() throws Exception {
        StoreLocation store = postgresWithNoBranch();
        ScheduledExecutorService heartbeats = Executors.newSingleThreadScheduledExecutor();
        try (PostgresDump old = new PostgresDump(store)) {
            old.execute("INSERT INTO parley.node (name, incarnation, format, seen_at)"
                    + " VALUES ('elder', gen_random_uuid(), 1, now())");
            var unused = heartbeats.scheduleAtFixedRate(() -> beat(old, "now()"), 0, 200, TimeUnit.MILLISECONDS);
            try (NetworkedBroker shop = open(store)) {
                assertThat(waitingFor(shop)).contains("node 'elder' of an older release");
                assertThat(remedy(shop)).contains("Stop the servers").doesNotContain("transaction manager");
                old.execute(OLD_WRITE);

                heartbeats.shutdown();
                assertThat(heartbeats.awaitTermination(30, TimeUnit.SECONDS)).isTrue();
                // As if it had been frozen since.
                beat(old, "now() - interval '1 minute'");

                awaitMigration(shop);
                assertThatThrownBy(() -> old.execute(OLD_WRITE))
                        .hasMessageContainingAll("A newer Parley has migrated it", "Upgrade this server");
                for (String receive : OLD_RECEIVES) {
                    assertThatThrownBy(() -> old.execute(receive))
                            .hasMessageContainingAll("A newer Parley has migrated it", "Upgrade this server");
                }
            }
        } finally {
            heartbeats.shutdownNow();
        }
    }

    @Test
    void theVersionedFunctionsOfAnOlderFormatGoThoughOtherNodesAreWaiting() throws Exception {
        StoreLocation store = postgresWithNoBranch();
        try (PostgresDump sql = new PostgresDump(store)) {
            sql.execute("""
                    CREATE FUNCTION parley.parley_routines_0badf00d() RETURNS int LANGUAGE sql AS 'SELECT 1';
                    CREATE FUNCTION parley.hop_0badf00d() RETURNS int LANGUAGE sql AS 'SELECT 1';
                    INSERT INTO parley.node (incarnation, format, seen_at) VALUES (gen_random_uuid(), 99, now())""");

            open(store).close();

            assertThat(sql.column("SELECT proname FROM pg_proc WHERE proname LIKE '%0badf00d'"))
                    .isEmpty();
        }
    }

    @Test
    void onTheSharedDatasourceATransactionFailsUntilTheMigrationIsDone() throws Exception {
        StoreLocation.Url store = (StoreLocation.Url) StoredFormat.POSTGRES.shop(FIXTURE, scratch);
        try (PostgresDump sql = new PostgresDump(store);
                AgroalDataSource pool = Narayana.pool(store.login().url(), Narayana.Enlisting.PLAIN);
                NetworkedBroker shop = new NetworkedBroker(
                        new StoreLocation.Datasource("java:/Test", StoreLocation.DEFAULT_SCHEMA),
                        scratch,
                        Duration.ofHours(1),
                        threads -> Narayana.host(threads, pool, null))) {
            Narayana.MANAGER.begin();
            try {
                assertThatThrownBy(() -> Shop.send(shop.session, "Audit", "early"))
                        .hasMessageContaining("waits for prepared transaction");
            } finally {
                Narayana.MANAGER.rollback();
            }

            sql.rollBackBranch();

            awaitMigration(shop);
            Narayana.MANAGER.begin();
            Shop.send(shop.session, "Audit", "in time");
            Narayana.MANAGER.commit();
            assertThat(new Shop(shop).waitingIn("AuditQueue")).containsExactlyInAnyOrder("kept", "noted", "in time");
        }
    }

    @Test
    void aNodeThatHasJustCrashedOnlyDelaysTheStart() throws Exception {
        StoreLocation store = postgresWithNoBranch();
        try (PostgresDump old = new PostgresDump(store)) {
            old.execute("INSERT INTO parley.node (incarnation, format, seen_at)"
                    + " VALUES (gen_random_uuid(), 1, now() - interval '8 s')");
        }
        try (NetworkedBroker shop = open(store)) {
            assertThat(new Shop(shop).waitingIn("AuditQueue")).contains("kept");
        }
    }

    @Test
    void anOpenTransactionIsWaitedForAndWhatItWroteIsConverted() throws Exception {
        StoreLocation store = postgresWithNoBranch();
        try (PostgresDump old = new PostgresDump(store)) {
            String process = old.column("SELECT pg_backend_pid()").get(0);
            old.execute("BEGIN; UPDATE parley.message SET body = '\\x6c00610074006500' WHERE box = 2");
            try (NetworkedBroker shop = open(store)) {
                assertThat(waitingFor(shop)).contains("PostgreSQL process " + process);
                assertThat(remedy(shop)).contains("pg_terminate_backend").doesNotContain("Stop the servers");

                old.execute("COMMIT");

                awaitMigration(shop);
                assertThat(new Shop(shop).waitingIn("AuditQueue")).contains("late");
            }
        }
    }

    @Test
    void aUserWhoMayNotAlterTablesWaitsForTheDbasSqlAndThenConvertsTheRows() throws Exception {
        StoreLocation.Url owner = postgresWithNoBranch();
        String user = PostgresServer.newSchemaName();
        StoreLocation store = new StoreLocation.Url(
                new DatabaseLogin(owner.login().url(), user, null), StoreLocation.DEFAULT_SCHEMA, 8);
        try (PostgresDump dba = new PostgresDump(owner)) {
            dba.execute("""
                    CREATE ROLE %s LOGIN;
                    ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC;
                    GRANT USAGE ON SCHEMA parley TO %1$s;
                    GRANT ALL ON ALL TABLES IN SCHEMA parley TO %1$s;
                    GRANT USAGE ON SEQUENCE parley.arrival TO %1$s""".formatted(user));
            try (NetworkedBroker shop = open(store);
                    PostgresMigration migration = (PostgresMigration) migration(store)) {
                assertThat(waitingFor(shop)).contains("a DBA", "migrate --sql", user);
                assertThat(remedy(shop)).contains("as the owner of the tables").doesNotContain("Stop the servers");
                String script = migration.sql();

                dba.execute(script);

                awaitMigration(shop);
                assertThat(shop.next("ServerQueue", shop.target(shop.initiator("talking")))
                                .text())
                        .isEqualTo("two");
                assertThatThrownBy(() -> dba.execute(script)).hasMessageContaining("This script is for format 1");
            }
        }
    }

    @Test
    void aUserWhoMayNotRaiseARestartedSequenceIsToldWhatADbaMustRun() throws Exception {
        StoreLocation.Url owner = postgresWithNoBranch();
        open(owner).close();
        String user = PostgresServer.newSchemaName();
        StoreLocation store = new StoreLocation.Url(
                new DatabaseLogin(owner.login().url(), user, null), StoreLocation.DEFAULT_SCHEMA, 8);
        try (PostgresDump dba = new PostgresDump(owner)) {
            dba.execute("CREATE ROLE %s LOGIN; GRANT USAGE ON SCHEMA parley TO %1$s".formatted(user));
            assertThatThrownBy(() -> open(store))
                    .hasMessageContainingAll("permission denied", "Grant the user that privilege")
                    .hasMessageNotContaining("password");
            dba.execute("""
                    GRANT ALL ON ALL TABLES IN SCHEMA parley TO %s;
                    GRANT USAGE ON SEQUENCE parley.arrival TO %1$s;
                    INSERT INTO parley.node (number, incarnation, format) OVERRIDING SYSTEM VALUE
                        VALUES (900, gen_random_uuid(), 2), (901, gen_random_uuid(), 2);
                    ALTER TABLE parley.node ALTER number RESTART 900;
                    ALTER SEQUENCE parley.arrival RESTART""".formatted(user));

            String refusal = String.valueOf(catchThrowable(() -> open(store)));

            assertThat(refusal)
                    .contains("is behind the stored messages", "GRANT UPDATE ON SEQUENCE parley.arrival TO " + user)
                    .doesNotContain("password");
            dba.execute(refusal.replaceFirst(".*(SELECT setval\\(.*?\\)).*", "$1"));
            try (NetworkedBroker shop = open(store)) {
                assertThat(new Shop(shop).waitingIn("AuditQueue")).contains("kept");
            }
            dba.execute("ALTER SEQUENCE parley.arrival RESTART; GRANT UPDATE ON SEQUENCE parley.arrival TO " + user);
            open(store).close();
            assertThat(dba.column("SELECT count(*) FROM parley.arrival WHERE is_called AND last_value > 1"))
                    .containsExactly("1");
        }
    }

    @Test
    void aNodeWhoseFunctionsANewerReleaseHasDroppedAsksForARestart() throws Exception {
        StoreLocation store = postgresWithNoBranch();
        try (PostgresDump newer = new PostgresDump(store);
                NetworkedBroker shop = open(store)) {
            newer.execute(String.join(
                    ";",
                    newer.column("SELECT 'DROP FUNCTION IF EXISTS ' || oid::regprocedure || ' CASCADE' FROM pg_proc"
                            + " WHERE pronamespace = 'parley'::regnamespace AND proname ~ '_[0-9a-f]{8}$'")));

            assertThatThrownBy(() -> Shop.send(shop.session, "Audit", "late"))
                    .hasMessageContainingAll("newer release", "Restart this server")
                    .hasMessageNotContaining("The schema is damaged");
        }
    }

    @Test
    void aUsersViewOnOneOfParleysIsNamedAndWaitedFor() throws Exception {
        StoreLocation store = postgresWithNoBranch();
        try (PostgresDump dba = new PostgresDump(store);
                StoreMigration migration = migration(store)) {
            dba.execute(
                    "CREATE VIEW report AS SELECT * FROM parley.dialog; CREATE VIEW total AS SELECT count(*) FROM report");
            assertThatThrownBy(() -> migration.run(line -> {}))
                    .hasMessageContainingAll(
                            "Nothing was changed",
                            "report depends on view parley.dialog",
                            "total",
                            "Drop each dependent")
                    .hasMessageNotContaining("CASCADE");
            try (NetworkedBroker shop = open(store)) {
                assertThat(waitingFor(shop)).contains("report depends on");
                assertThat(dba.format()).isEqualTo(1);

                dba.execute("DROP VIEW total, report");

                awaitMigration(shop);
                assertThat(new Shop(shop).waitingIn("AuditQueue")).contains("kept");
            }
        }
    }

    @Test
    void theDbasSqlChangesNothingWhileABranchIsPrepared() throws Exception {
        StoreLocation store = StoredFormat.POSTGRES.shop(FIXTURE, scratch);
        try (PostgresDump dba = new PostgresDump(store);
                PostgresMigration migration = (PostgresMigration) migration(store)) {
            assertThatThrownBy(() -> dba.execute(migration.sql()))
                    .hasMessageContaining("waits for prepared transaction");

            dba.execute("ROLLBACK");
            assertThat(dba.format()).isEqualTo(1);
            dba.rollBackBranch();
        }
    }

    private StoreLocation.Url postgresWithNoBranch() throws Exception {
        StoreLocation store = StoredFormat.POSTGRES.shop(FIXTURE, scratch);
        try (PostgresDump sql = new PostgresDump(store)) {
            sql.rollBackBranch();
        }
        return (StoreLocation.Url) store;
    }

    /** Repeats the one message that RETENTION has kept as received. */
    private static void addBacklog(StoreLocation store) throws SQLException {
        String copy = store instanceof StoreLocation.Url
                ? """
                  INSERT INTO parley.message (sequence, %1$s) SELECT n, %1$s FROM parley.message, step WHERE box = 2""".formatted(
                                "handle, group_id, rank, enqueued_at, box, owner, priority, contract, kind, type, validation, envelope, body")
                : "INSERT INTO message (sequence, %1$s) SELECT n, %1$s FROM message, step WHERE box = 2"
                        .formatted("handle, box, service, kind, type, validation, enqueued_at, size, envelope, body");
        try (Connection connection = connect(store);
                Statement sql = connection.createStatement()) {
            sql.execute("WITH RECURSIVE step(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM step WHERE n < %d) %s"
                    .formatted(BACKLOG, copy));
        }
    }

    private static Connection connect(StoreLocation store) throws SQLException {
        return store instanceof StoreLocation.Url url
                ? DriverManager.getConnection(url.login().url(), PostgresServer.USER, "")
                : DriverManager.getConnection("jdbc:sqlite:" + Path.of(store.identity(), "parley.db"));
    }

    private static void beat(PostgresDump node, String time) {
        try {
            node.execute("UPDATE parley.node SET seen_at = " + time + " WHERE name = 'elder'");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static StoreMigration migration(StoreLocation store) {
        return store instanceof StoreLocation.Url url
                ? new PostgresMigration(new OwnConnections(url.login(), 1, false), new Schema(url.schema()))
                : new SqliteMigration(Path.of(store.identity()));
    }

    private static String waitingFor(NetworkedBroker node) {
        return waits(node).map(Alert::cause).collect(Collectors.joining());
    }

    private static String remedy(NetworkedBroker node) {
        return waits(node).map(Alert::remedy).collect(Collectors.joining());
    }

    private static Stream<Alert> waits(NetworkedBroker node) {
        return node.broker.engine().alerts().all().stream()
                .filter(alert -> alert.kind() == Alert.Kind.MIGRATION_WAITING);
    }

    private static void awaitMigration(NetworkedBroker node) {
        await().until(() -> waitingFor(node).isEmpty());
    }

    private NetworkedBroker open(StoreLocation store) throws IOException {
        return new NetworkedBroker(store, scratch, Duration.ofHours(1));
    }
}
