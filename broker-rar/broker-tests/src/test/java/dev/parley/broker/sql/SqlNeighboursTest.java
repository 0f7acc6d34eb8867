package dev.parley.broker.sql;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.MessageKind;
import dev.parley.ReceivedMessage;
import dev.parley.admin.MessageInfo;
import dev.parley.engine.provider.BrokerCopy;
import dev.parley.engine.provider.DatabaseLogin;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.engine.provider.StoreProviders;
import dev.parley.engine.upgrade.StoreMigration;
import dev.parley.postgres.script.Schema;
import dev.parley.runtime.broker.Broker;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.broker.Cluster;
import dev.parley.testing.fixture.NetworkedBroker;
import dev.parley.testing.fixture.PostgresDump;
import dev.parley.testing.fixture.StoredFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The SQL functions beside a migration, a copy, a rename, a second node and another broker. */
@Timeout(120)
class SqlNeighboursTest {

    @TempDir
    Path scratch;

    @Test
    void aStoreOfTheFirstReleaseGainsTheFunctionsBeforeAnyBrokerStarts() throws Exception {
        StoreLocation.Url store = (StoreLocation.Url) StoredFormat.POSTGRES.shop("1", scratch);
        try (PostgresDump dump = new PostgresDump(store)) {
            dump.rollBackBranch();
        }
        try (SqlClient sql = clientOf(store);
                StoreMigration migration = StoreProviders.database().migration(store)) {
            sql.run(StoreProviders.database().migrationSql(store));
            assertThat(sql.refusal("SELECT parley.post('Plain', 'x')"))
                    .contains("migration of this store is not finished");
            migration.run(line -> {});

            sql.run("SELECT parley.post('Audit', 'after the upgrade')");
            String talking = sql.value(
                    "SELECT handle FROM parley.endpoint WHERE initiator AND group_id = ?",
                    NetworkedBroker.group("talking"));
            sql.run("SELECT parley.send(?::uuid, 'DEFAULT', 'on a dialog of the release')", talking);

            try (NetworkedBroker shop = open(store)) {
                await().until(() -> sql.waitingRequests() == 0);
                assertThat(shop.views().queue("AuditQueue").stream().map(MessageInfo::text))
                        .contains("after the upgrade");
                assertThat(shop.views().queue("ServerQueue").stream().map(MessageInfo::text))
                        .contains("on a dialog of the release");
            }
        }
    }

    @Test
    void aStoreThatIsCopiedToPostgresHasTheFunctionsAtOnce() throws Exception {
        Path embedded = scratch.resolve("embedded");
        try (NetworkedBroker shop = open(new StoreLocation.Directory(embedded))) {
            shop.broker.definitions().apply(BrokerTest.SERVICES);
        }
        StoreLocation.Url target = newStore();
        BrokerCopy.move(embedded, target, line -> {});

        try (SqlClient sql = clientOf(target)) {
            sql.begin("copied");
        }

        try (NetworkedBroker shop = open(target)) {
            assertThat(Cluster.next(shop.broker, "ServerQueue").text()).isEqualTo("copied");
        }
    }

    @Test
    void theFunctionsOfARenamedSchemaNeverSendToTheBrokerThatHasTheOldName() throws Exception {
        StoreLocation.Url first = defined(newStore());
        StoreLocation.Url renamed = newStore();
        String role = PostgresServer.newSchemaName();
        try (SqlClient sql = clientOf(renamed)) {
            sql.run(
                    "CREATE ROLE %1$s; GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA %2$s TO %1$s, PUBLIC; ALTER SCHEMA %2$s RENAME TO %3$s"
                            .formatted(role, first.schema(), renamed.schema()));
            defined(first);

            for (String call : List.of(
                    "post('Server', '', 'Ping')",
                    "begin_dialog('Client', 'Server')",
                    "send(NULL, '', '')",
                    "end_conversation(NULL)")) {
                assertThat(sql.refusal("SELECT parley." + call)).contains("has been renamed");
            }
            try (NetworkedBroker shop = open(renamed)) {
                sql.begin("its own");
                assertThat(Cluster.next(shop.broker, "ServerQueue").text()).isEqualTo("its own");
            }
            assertThat(sql.value("SELECT proacl FROM pg_proc WHERE oid = 'parley.begin_dialog'::regproc"))
                    .as("installing the functions again keeps their grants")
                    .contains(role + "=X", ",=X");
        }
    }

    @Test
    void aCopyWhoseSequenceHasStartedAgainPutsNewRequestsBehindThoseThatWait() throws Exception {
        StoreLocation.Url store = defined(newStore());
        try (SqlClient sql = clientOf(store)) {
            UUID handle = sql.begin("1", "2");
            sql.run("ALTER SEQUENCE parley.request_id RESTART; DELETE FROM parley.home");

            try (NetworkedBroker shop = open(store)) {
                assertThat(sql.value("SELECT last_value FROM parley.request_id"))
                        .isEqualTo("3");
                sql.request(handle, "3");
                await().until(() -> sql.waitingRequests() == 0);
                assertThat(shop.views().queue("ServerQueue").stream())
                        .as("a copy delivers nothing")
                        .isEmpty();
                shop.run("ALTER DATABASE CURRENT SET ENABLE_BROKER");
                assertThat(Stream.generate(() ->
                                        Cluster.next(shop.broker, "ServerQueue").text())
                                .limit(3))
                        .containsExactly("1", "2", "3");
            }
        }
    }

    @Test
    void aCopyThatWasRestoredWithoutItsPrivilegesClosesTheFunctionsAgain() throws Exception {
        StoreLocation.Url store = defined(newStore());
        try (SqlClient sql = clientOf(store)) {
            sql.run(
                    "UPDATE pg_proc SET proacl = NULL WHERE pronamespace = ?::regnamespace; DELETE FROM parley.home",
                    store.schema());

            open(store).close();

            assertThat(sql.run(
                            "SELECT DISTINCT has_function_privilege('public', oid, 'EXECUTE') FROM pg_proc WHERE prosecdef AND pronamespace = ?::regnamespace",
                            store.schema()))
                    .containsExactly("f");
        }
    }

    @Test
    void twoNodesApplyEachPostOnceAndInOrderThroughARestartOfTheDatabase() throws Exception {
        try (PostgresServer server = new PostgresServer();
                Cluster cluster = new Cluster()) {
            Broker first = cluster.node(server.url());
            cluster.node(server.url());
            try (SqlClient sql = SqlClient.connect(server.url(), cluster.schema)) {
                sql.run(
                        "SELECT count(parley.post('Server', n::text, 'Request', 'k')) FROM generate_series(1, 12000) n");
                await().until(() -> sql.waitingRequests() < 12_000);
            }
            server.kill();
            server.start();

            List<String> received = new ArrayList<>();
            await().ignoreExceptions()
                    .until(() -> server.query(cluster.schema.qualify("SELECT id FROM parley.post_request LIMIT 1"))
                            .isEmpty());
            while (received.size() < 12_000) {
                received.addAll(BrokerTest.describe(Cluster.session(first)
                        .receive("ServerQueue")
                        .waitUpTo(BrokerTest.PATIENCE)
                        .messages()));
            }
            assertThat(received)
                    .isEqualTo(IntStream.rangeClosed(1, 12_000)
                            .mapToObj(String::valueOf)
                            .toList());
            assertThat(first.views().queue("ServerQueue").stream()).isEmpty();
        }
    }

    @Test
    void aDialogFromSqlGoesToAnotherBroker() throws Exception {
        StoreLocation.Url store = newStore();
        try (NetworkedBroker shop = open(store);
                NetworkedBroker bank = open(new StoreLocation.Directory(scratch.resolve("bank")));
                SqlClient sql = clientOf(store)) {
            shop.run("CREATE QUEUE ClientQueue; CREATE SERVICE Client ON QUEUE ClientQueue");
            bank.run("CREATE QUEUE BankQueue; CREATE SERVICE Bank ON QUEUE BankQueue ([DEFAULT])");
            for (NetworkedBroker side : List.of(shop, bank)) {
                side.run("""
                        CREATE ROUTE Away WITH ADDRESS = 'LOCAL', SERVICE_NAME = '%s';
                        CREATE ENDPOINT Door AS TCP (LISTENER_PORT = 4022, LISTENER_IP = (127.0.0.1))
                            FOR SERVICE_BROKER (ENCRYPTION = DISABLED);
                        GRANT CONNECT ON ENDPOINT::Door TO public;
                        GRANT SEND ON SERVICE::%s TO public""".formatted(side == shop ? "Bank" : "Client", side == shop ? "Client" : "Bank"));
            }
            shop.connectTo(bank);
            bank.connectTo(shop);
            sql.run(
                    "SELECT parley.send(parley.begin_dialog('Client', 'Bank'), 'DEFAULT', 'only with dialog security')");

            UUID handle =
                    UUID.fromString(sql.value("SELECT parley.begin_dialog('Client', 'Bank', encryption => false)"));
            sql.run("SELECT parley.send(?, 'DEFAULT', 'grüß', '{\"n\": 1}')", handle);

            ReceivedMessage request = Cluster.next(bank.broker, "BankQueue");
            assertThat(request.text()).isEqualTo("grüß");
            assertThat(request.headers()).containsOnly(entry("n", 1));
            request.dialog().send("DEFAULT", "paid");
            assertThat(Cluster.next(shop.broker, "ClientQueue").dialog().handle())
                    .isEqualTo(handle);
            sql.end(handle);
            assertThat(Cluster.next(bank.broker, "BankQueue").kind()).isEqualTo(MessageKind.END_DIALOG);
            assertThat(shop.views().transmissionQueue().stream().map(MessageInfo::text))
                    .contains("only with dialog security");
        }
    }

    private StoreLocation.Url defined(StoreLocation.Url store) throws IOException {
        try (NetworkedBroker node = open(store)) {
            node.broker.definitions().apply(BrokerTest.SERVICES);
        }
        return store;
    }

    private NetworkedBroker open(StoreLocation location) throws IOException {
        return new NetworkedBroker(location, scratch, Duration.ZERO);
    }

    private static StoreLocation.Url newStore() {
        return new StoreLocation.Url(
                new DatabaseLogin(PostgresServer.common().url(), PostgresServer.USER, null),
                PostgresServer.newSchemaName(),
                8);
    }

    private static SqlClient clientOf(StoreLocation.Url store) {
        return SqlClient.connect(store.login().url(), new Schema(store.schema()));
    }
}
