package dev.parley.it.postgres;

import static dev.parley.it.postgres.Node.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.it.amqp.AmqpClients;
import dev.parley.it.postgres.app.Note;
import dev.parley.it.postgres.app.Task;
import dev.parley.it.server.Build;
import dev.parley.it.server.Datasource;
import dev.parley.testing.PostgresServer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** One server, with the broker in the application's datasource. */
class SharedDatasourceIT {
    private static final Map<String, String> SETTINGS = Map.of("datasource", "java:/ShopDS");

    private static PostgresServer postgres;
    private static CommittedTasks committed;
    private static Node node;

    @BeforeAll
    static void startServers() {
        node = new Node("shared-datasource");
        postgres = new PostgresServer("log_statement = 'all'");
        postgres.addUser(ManualCommands.USER, ManualCommands.PASSWORD);
        postgres.execute(Note.TABLE + "; GRANT ALL ON note TO " + ManualCommands.USER);
        committed = new CommittedTasks(postgres, "parley");
        node.server.start();
    }

    @AfterAll
    static void stopServers() {
        try (PostgresServer last = postgres) {
            node.close();
        }
    }

    private static void clear() {
        node.clear();
        postgres.execute("DROP SCHEMA IF EXISTS parley CASCADE");
        node.set(SETTINGS);
    }

    @Test
    void anIsolationLevelThatCannotKeepTheGuaranteesIsRefusedByName() {
        clear();
        Datasource.PLAIN.add(
                node.management,
                "ShopDS",
                postgres.url(),
                Map.of("transaction-isolation", "TRANSACTION_REPEATABLE_READ"));
        Datasource.PLAIN.add(node.management, "OtherDS", postgres.url(), Map.of());

        assertThatThrownBy(node::deploy).hasMessageContainingAll("java:/ShopDS", "REPEATABLE READ", "READ COMMITTED");
    }

    @Test
    @Tag("stress")
    void aDatabaseThatIsDownAtBootIsWaitedFor() {
        clear();
        node.addDatasources(Datasource.PLAIN, postgres.url());
        node.deploy();
        node.bootWithout(postgres);

        String text = CommittedTasks.newText(Task.JDBC);
        node.call("ask", text);

        committed.awaitNote(text);
        assertThat(node.log()).containsOnlyOnce("Parley cannot reach").containsOnlyOnce("Parley has reached");
    }

    @Test
    void undeployingLeavesNoThreadAndGivesEveryConnectionBack() {
        clear();
        Datasource.PLAIN.add(node.management, "ShopDS", postgres.url(), Map.of("statistics-enabled", "true"));
        node.management.deploy(Build.rar());
        patiently()
                .until(() -> connectionsInUse() > 0
                        && postgres.query("SELECT query FROM pg_stat_activity").stream()
                                .anyMatch(query -> query.startsWith("LISTEN")));
        assertThat(LeakCheck.threads(node.server)).isNotEmpty();

        node.undeploy();

        patiently()
                .untilAsserted(() -> assertThat(LeakCheck.threads(node.server)).isEmpty());
        assertThat(connectionsInUse()).isZero();
    }

    @Test
    void theMigrationGuidesTriggerShipsEachOrderOnceThroughAKill(@TempDir Path classes) throws Exception {
        clear();
        Datasource.PLAIN.add(
                node.management,
                "ShopDS",
                postgres.url(),
                Map.of("user-name", ManualCommands.USER, "password", ManualCommands.PASSWORD));
        WebArchive application = MigratedShop.application(classes);
        // The first deployment makes the schema and the definitions, which the trigger needs.
        node.deploy(application);
        node.undeploy();
        MigratedShop shop = new MigratedShop(postgres);
        shop.createTablesAndTrigger();

        shop.placeOrders();
        assertThat(rowsIn("dialog_request"))
                .isEqualTo(2 * shop.committedRequests().size());
        node.deploy(application);
        shop.placeOrders();
        assertAllShipped(shop);

        try (Connection holder = postgres.connect();
                Statement statement = holder.createStatement()) {
            holder.setAutoCommit(false);
            // These locks stop the beans, and then the broker, in the middle of their transactions.
            statement.execute("SET lock_timeout = '90s'; LOCK shipments IN SHARE MODE");
            shop.placeOrders();
            patiently().until(() -> waitersFor("shipments", "parley.message") > 0 && rowsIn("dialog_request") == 0);
            statement.execute("LOCK parley.message IN SHARE MODE");
            shop.placeOrders();
            patiently().until(() -> waitersFor("parley.message", "parley.dialog_request") > 0);
            node.server.kill();
        }
        shop.placeOrders();
        node.server.start();
        shop.placeOrders();

        assertAllShipped(shop);
    }

    private static void assertAllShipped(MigratedShop shop) {
        // Work moves from requests to endpoints, so they are read in that order.
        patiently()
                .untilAsserted(() -> assertThat(List.of("dialog_request", "endpoint", "message"))
                        .allSatisfy(table -> assertThat(rowsIn(table)).isZero()));
        assertThat(rowsIn("set_aside")).isZero();
        assertThat(shop.shipments()).containsExactlyInAnyOrderElementsOf(shop.committedRequests());
    }

    private static int rowsIn(String table) {
        return Integer.parseInt(
                postgres.query("SELECT count(*) FROM parley." + table).get(0));
    }

    /** How many transactions wait for one table, after they have used another. */
    private static int waitersFor(String table, String used) {
        return postgres.query("""
                        SELECT pid FROM pg_locks WHERE relation = '%s'::regclass AND NOT granted
                        INTERSECT SELECT pid FROM pg_locks WHERE relation = '%s'::regclass AND granted
                        """.formatted(table, used)).size();
    }

    private static int connectionsInUse() {
        return node.management
                .read("/subsystem=datasources/data-source=ShopDS/statistics=pool", "InUseCount")
                .asInt();
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class OnEitherKind {
        @Test
        void theStartIsLoggedWithStoreModeAndBrokerId() {
            assertThat(node.log())
                    .containsOnlyOnce("Parley broker " + committed.brokerId()
                            + " is open on PostgreSQL through the shared datasource java:/ShopDS, in schema parley.");
        }

        @ParameterizedTest
        @CsvSource({"ask,JDBC", "ask,JPA", "do,JDBC", "do,JPA", "do,JPA_CALLBACK"})
        void messageAndRowAreOneTransactionWithNoPrepare(String order, Task task) {
            int logged = postgres.log().length();
            String text = CommittedTasks.newText(task);

            node.call(order, text);

            committed.awaitNote(text);
            assertThat(committed.messages(text)).hasSize(1).isEqualTo(committed.notes(text));
            assertThat(committed.attempts(text)).containsExactly("1");
            assertThat(postgres.log().substring(logged)).contains("COMMIT").doesNotContain("PREPARE TRANSACTION");
        }

        @Test
        void aListenersSendsFromJavaAndFromSqlKeepTheirOrder() {
            String text = CommittedTasks.newText(Task.ALTERNATE);
            node.call("ask", text);

            committed.awaitNote(text);
            assertThat(committed.dialogOf(text)).containsExactly(text, "SQL 2", "Java 3", "SQL 4", "END_DIALOG");
            assertThat(committed.attempts(text)).containsExactly("1");
        }

        @Test
        void aListenerThatSwallowsAnSqlExceptionGetsItsMessageAgain() {
            String text = CommittedTasks.newText(Task.SWALLOW);

            node.call("ask", text);

            committed.awaitNote(text);
            assertThat(committed.attempts(text)).containsExactly("2");
            assertThat(committed.messages(text)).isEqualTo(committed.notes(text));
            assertThat(node.log()).containsPattern("Attempt 1 .* An SQL statement of the application failed");
        }

        @Test
        void aSenderThatSwallowsAnSqlExceptionIsToldOfTheRollback() {
            assertRefused(Task.SWALLOW, "An SQL statement of the application failed");
        }

        /**
         * None of them asks whether the listener has sent from SQL, as the driver knows that. The first use of each physical
         * connection takes one more, to look for a pooler.
         */
        void assertRoundTripsOfAHop(int expected) {
            patiently().untilAsserted(() -> assertThat(roundTripsOfAHop()).isEqualTo(expected));
        }

        private int roundTripsOfAHop() {
            String logger = "/subsystem=logging/logger=org.postgresql.core.v3.QueryExecutorImpl";
            int logged = node.detailedLog().length();
            node.management.execute(logger, "add", Map.of("level", "FINEST"));
            try {
                node.call("ask", CommittedTasks.newText(Task.JDBC));
                return patiently()
                        .until(
                                () -> DriverTrace.roundTripsOfInsert(
                                        node.detailedLog().substring(logged)),
                                trips -> trips > 0);
            } finally {
                node.management.execute(logger, "remove", Map.of());
            }
        }

        void assertRefused(Task task, String reason) {
            String text = CommittedTasks.newText(task);

            assertThatThrownBy(() -> node.call("do", text)).hasMessageContaining(reason);

            assertThat(committed.notes(text)).isEmpty();
            assertThat(committed.messages(text)).isEmpty();
        }
    }

    @Nested
    class OnTheManualsPlainDatasource extends OnEitherKind {
        @BeforeAll
        void deploy() {
            clear();
            node.server.cli(ManualCommands.block("data-source add")
                    .replace("jdbc:postgresql://db1,db2/shop", postgres.url())
                    .replace("&sslmode=verify-full", ""));
            Datasource.XA.add(node.management, "OtherDS", postgres.url(), Map.of());
            node.deploy();
        }

        @Test
        void aHopTakesFourRoundTrips() {
            assertRoundTripsOfAHop(4);
        }

        @ParameterizedTest
        @EnumSource(names = {"OTHER_JDBC", "OTHER_JPA"})
        void aSecondDatasourceIsRefused(Task task) {
            assertRefused(task, "not all of them are XA");
        }
    }

    @Nested
    class OnAnXaDatasource extends OnEitherKind {
        @BeforeAll
        void deploy() {
            clear();
            node.addDatasources(Datasource.XA, postgres.url());
            node.deploy();
        }

        @Test
        void aHopTakesAFifthRoundTripForTheDriversBegin() {
            assertRoundTripsOfAHop(5);
        }

        @ParameterizedTest
        @CsvSource({"ask,OTHER_JDBC", "do,OTHER_JPA"})
        void aSecondXaDatasourceCommitsWithItInTwoPhases(String order, Task task) {
            int logged = postgres.log().length();
            String text = CommittedTasks.newText(task);

            node.call(order, text);

            committed.awaitNote(text);
            assertThat(committed.messages(text)).hasSize(1).isNotEqualTo(committed.notes(text));
            assertThat(postgres.log().substring(logged).lines())
                    .filteredOn(line -> line.contains("PREPARE TRANSACTION"))
                    .hasSize(2);
        }
    }

    @Nested
    @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
    class OverAmqp extends AmqpClients {
        OverAmqp() {
            super(node.server);
        }

        @Override
        protected void deploy(WebArchive application) {
            clear();
            node.set(Map.of("amqpPort", String.valueOf(guide.port())));
            Datasource.PLAIN.add(node.management, "ShopDS", postgres.url(), Map.of("statistics-enabled", "true"));
            node.deploy(application);
        }

        @Test
        void aSendThatWaitsForTheStoreHoldsUpNoOtherConnection() throws Exception {
            try (JMSContext sender = connect(JMSContext.AUTO_ACKNOWLEDGE);
                    Connection holder = postgres.connect();
                    Statement statement = holder.createStatement()) {
                Runnable send = () -> sender.createProducer().send(sender.createQueue("Unread"), "text");
                send.run();
                holder.setAutoCommit(false);
                statement.execute("SET lock_timeout = '90s'; LOCK parley.message IN SHARE MODE");
                CompletableFuture<Void> sent = CompletableFuture.runAsync(send);
                patiently()
                        .until(
                                () -> LeakCheck.threadsIn(server, "dev.parley.amqp.client.Sends"),
                                threads -> !threads.isEmpty());

                try (JMSContext other = connect(JMSContext.AUTO_ACKNOWLEDGE)) {
                    other.start();
                }

                assertThat(sent).isNotDone();
                assertThat(LeakCheck.threads(server)).anyMatch(thread -> thread.startsWith(IO_THREAD));
                assertThat(LeakCheck.threadsIn(server, "dev.parley.postgres"))
                        .isNotEmpty()
                        .noneMatch(thread -> thread.startsWith(IO_THREAD));
                holder.rollback();
                sent.get(1, TimeUnit.MINUTES);
            }
        }

        @Test
        @Order(Integer.MAX_VALUE)
        void undeployingDismissesAClientAndLeavesNoThreadOrConnection() throws Exception {
            CompletableFuture<JMSException> dismissed = new CompletableFuture<>();
            try (JMSContext client = connect(JMSContext.CLIENT_ACKNOWLEDGE)) {
                client.setExceptionListener(dismissed::complete);
                ask(client, "never acknowledged");

                node.undeploy();

                assertThat(dismissed.get(1, TimeUnit.MINUTES)).hasMessageContaining("The broker is stopping");
            }
            patiently()
                    .untilAsserted(() -> assertThat(LeakCheck.threads(server)).isEmpty());
            assertThat(connectionsInUse()).isZero();
        }
    }
}
