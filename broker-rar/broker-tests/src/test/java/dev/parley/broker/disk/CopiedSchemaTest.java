package dev.parley.broker.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerException;
import dev.parley.OutgoingMessage;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.provider.DatabaseLogin;
import dev.parley.engine.provider.NodeIdentity;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.engine.request.PlainSend;
import dev.parley.postgres.script.Schema;
import dev.parley.runtime.broker.Host;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.fixture.NetworkedBroker;
import dev.parley.testing.fixture.PostgresDump;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A PostgreSQL broker that is dumped, renamed, copied or replicated, each by the real means. */
@Timeout(120)
class CopiedSchemaTest {

    private static final String ENABLE = "ALTER DATABASE CURRENT SET ENABLE_BROKER";

    @TempDir
    Path scratch;

    private final PostgresServer server = PostgresServer.common();
    private final String database = PostgresServer.newSchemaName();

    @Test
    void aDumpRestoredUnderAnotherNameLeavesTheOriginalAlone() throws Exception {
        StoreLocation original = holding("order");
        restoreBeside(original, "copy");

        try (NetworkedBroker copy = open(at(server, database, "copy"));
                NetworkedBroker first = open(original)) {
            assertThat(isEnabled(copy)).isFalse();
            copy.run(ENABLE);
            assertThat(receive(copy, "ServerQueue")).isEqualTo("order");
            Shop.send(copy.session, "Server", "rehearsal");

            assertThat(new Shop(copy).waitingIn("ServerQueue")).containsExactly("rehearsal");
            assertThat(new Shop(first).waitingIn("ServerQueue")).containsExactly("order");
            assertThat(isEnabled(first)).isTrue();
        }
    }

    @Test
    void aCopyInTheSameDatabaseDoesNotSeeTheOriginalsPreparedBranches() throws Exception {
        StoreLocation original = holding("order");
        restoreBeside(original, "copy");

        try (NetworkedBroker copy = open(at(server, database, "copy"));
                NetworkedBroker first = open(original)) {
            new Shop(first).sending("in doubt").prepare(Shop.branch("in doubt"));

            assertThat(copy.broker.engine().recovery().preparedBranches()).isEmpty();
            assertThat(copy.views().branches()).isEmpty();
            assertThat(first.broker.engine().recovery().preparedBranches()).containsExactly(Shop.branch("in doubt"));
            first.broker.connect().xaResource().commit(Shop.branch("in doubt"), false);
        }
    }

    @Test
    void aRenamedSchemaGoesOnAndKeepsOnlyFunctionsThatNameIt() throws Exception {
        try (PostgresDump sql = new PostgresDump(holding("order"))) {
            sql.execute("ALTER SCHEMA parley RENAME TO renamed");

            try (NetworkedBroker renamed = open(at(server, database, "renamed"))) {
                assertThat(isEnabled(renamed)).isTrue();
                assertThat(receive(renamed, "ServerQueue")).isEqualTo("order");
            }
            assertThat(sql.column("SELECT proname FROM pg_proc WHERE prosrc LIKE '%parley.%'"))
                    .isEmpty();
        }
    }

    @Test
    void aDatabaseMadeFromATemplateStartsAsARestoredCopy() throws Exception {
        holding("order");
        server.execute("CREATE DATABASE %s_copy TEMPLATE %1$s".formatted(database));
        server.execute("ALTER DATABASE %s RENAME TO %1$s_renamed".formatted(database));
        StoreLocation copied = at(server, database + "_copy", "parley");

        try (NetworkedBroker copy = open(copied);
                NetworkedBroker first = open(at(server, database + "_renamed", "parley"))) {
            assertThat(copy.broker.engine().catalogs().latest().options().restored())
                    .isTrue();
            assertThat(isEnabled(copy)).isFalse();
            assertThat(isEnabled(first)).isTrue();
            copy.run(ENABLE);
        }
        try (NetworkedBroker copy = open(copied)) {
            assertThat(receive(copy, "ServerQueue")).isEqualTo("order");
        }
    }

    @Test
    void afterLogicalReplicationAGroupKeepsItsOrderAndANewNodeCanJoin() throws Exception {
        try (PostgresServer cluster = new PostgresServer("wal_level = logical", "fsync = off")) {
            cluster.execute("CREATE DATABASE target");
            StoreLocation source = at(cluster, "postgres", "parley");
            StoreLocation target = at(cluster, "target", "parley");
            try (NetworkedBroker old = asNode(source, "first")) {
                Shop.defined(old);
                Stream.of("1", "2", "3").forEach(text -> postInGroup(old, text));
            }
            replicate(cluster, target);

            try (NetworkedBroker moved = asNode(target, "second")) {
                assertThat(isEnabled(moved)).isFalse();
                moved.run(ENABLE);
                postInGroup(moved, "4");

                assertThat(Stream.generate(() -> receive(moved, "WorkQueue")).limit(4))
                        .containsExactly("1", "2", "3", "4");
            }
        }
    }

    @Test
    void anUnloggedTableIsRefusedUntilItIsLoggedAgain() throws Exception {
        StoreLocation store = holding("order");
        try (PostgresDump sql = new PostgresDump(store)) {
            sql.execute("ALTER TABLE parley.message SET UNLOGGED");

            assertThatThrownBy(() -> open(store).close())
                    .hasFieldOrPropertyWithValue("errorNumber", BrokerException.CONFIGURATION)
                    .hasMessageContainingAll("table message is unlogged", "SET LOGGED");

            sql.execute("ALTER TABLE parley.message SET LOGGED");
        }
        try (NetworkedBroker node = open(store)) {
            assertThat(receive(node, "ServerQueue")).isEqualTo("order");
        }
    }

    private StoreLocation holding(String text) throws IOException {
        server.execute("CREATE DATABASE " + database);
        StoreLocation location = at(server, database, "parley");
        try (NetworkedBroker node = open(location)) {
            Shop.defined(node);
            Shop.send(node.session, "Server", text);
        }
        return location;
    }

    private static void restoreBeside(StoreLocation original, String name) throws Exception {
        try (PostgresDump sql = new PostgresDump(original)) {
            sql.dumpAndRestoreAs(name);
        }
    }

    private static void replicate(PostgresServer cluster, StoreLocation target) throws Exception {
        cluster.execute("CREATE PUBLICATION whole FOR ALL TABLES");
        // Within one cluster, a subscription that made its own slot would wait for itself.
        cluster.execute("SELECT pg_create_logical_replication_slot('moving', 'pgoutput')");
        try (PostgresDump sql = new PostgresDump(target)) {
            sql.execute(Schema.DEFAULT.ddl() + "TRUNCATE parley.broker, parley.home");
            sql.execute("CREATE SUBSCRIPTION moving CONNECTION 'host=127.0.0.1 port=%d dbname=postgres user=%s'"
                            .formatted(cluster.port(), PostgresServer.USER)
                    + " PUBLICATION whole WITH (create_slot = false)");
            await().atMost(NetworkedBroker.PATIENCE)
                    .until(
                            () -> sql.column("SELECT bool_and(srsubstate IN ('s', 'r')) FROM pg_subscription_rel"),
                            List.of("t")::equals);
            sql.execute("ALTER SUBSCRIPTION moving DISABLE");
        }
    }

    /** As JMS sends a message with a JMSXGroupID. */
    private static void postInGroup(NetworkedBroker node, String text) {
        int service = node.broker
                .engine()
                .catalogs()
                .latest()
                .services()
                .find("Worker")
                .orElseThrow()
                .id();
        node.broker.engine().transactions().runAlone(statements -> {
            statements.post(
                    new PlainSend(service, "", "g", 5, 0, ConversationEndpoint.NEVER),
                    OutgoingMessage.of("DEFAULT", text));
            return text;
        });
    }

    private static String receive(NetworkedBroker node, String queue) {
        return node.session
                .receive(queue)
                .waitUpTo(NetworkedBroker.PATIENCE)
                .first()
                .orElseThrow()
                .text();
    }

    private static boolean isEnabled(NetworkedBroker node) {
        return node.views().catalog().isBrokerEnabled();
    }

    private NetworkedBroker open(StoreLocation location) throws IOException {
        return new NetworkedBroker(location, scratch, Duration.ZERO);
    }

    private NetworkedBroker asNode(StoreLocation location, String name) throws IOException {
        return new NetworkedBroker(location, scratch, Duration.ZERO, pool -> new Host() {
            @Override
            public Executor threads() {
                return pool;
            }

            @Override
            public NodeIdentity node() {
                return new NodeIdentity(name, name);
            }
        });
    }

    private static StoreLocation at(PostgresServer server, String database, String schema) {
        return new StoreLocation.Url(new DatabaseLogin(server.url(database), PostgresServer.USER, null), schema, 8);
    }
}
