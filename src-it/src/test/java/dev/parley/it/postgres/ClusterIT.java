package dev.parley.it.postgres;

import static dev.parley.it.postgres.Node.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.it.crash.app.ObservedResource;
import dev.parley.it.postgres.app.EchoListener;
import dev.parley.it.postgres.app.Note;
import dev.parley.it.postgres.app.SecondEchoListener;
import dev.parley.it.postgres.app.Task;
import dev.parley.it.server.Build;
import dev.parley.it.server.Datasource;
import dev.parley.testing.PostgresServer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Two servers on one broker. Their URLs list two database servers, of which one is up unless a test needs both. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterIT {
    private static final String TRANSACTIONS = "/subsystem=transactions";

    private static PostgresServer primary;
    private static PostgresServer spare;
    private static String url;
    private static Node left;
    private static Node right;

    private final String schema = PostgresServer.newSchemaName();

    enum Mode {
        SHARED_DATASOURCE,
        OWN_CONNECTIONS
    }

    @BeforeAll
    static void startServers() {
        left = new Node("cluster-left");
        right = new Node("cluster-right");
        primary = new PostgresServer();
        spare = new PostgresServer();
        spare.kill();
        primary.execute(Note.TABLE + ";" + EchoListener.TABLES);
        url = "jdbc:postgresql://127.0.0.1:%d,127.0.0.1:%d/postgres".formatted(primary.port(), spare.port());
        onBoth(node -> node.server.fastRecovery().start());
    }

    @AfterAll
    static void stopServers() {
        try (PostgresServer one = primary;
                PostgresServer other = spare) {
            onBoth(Node::close);
        }
    }

    @BeforeEach
    void clear() {
        onBoth(node -> {
            if (!node.server.isRunning()) {
                node.server.start();
            }
            node.clear();
        });
        primary.execute("SET lock_timeout = '60s'; TRUNCATE handled, stop_signal");
    }

    @Test
    @Order(1) // The servers boot with the same id, so this saves a restart.
    void aSecondServerWithTheSameTransactionNodeIdIsRefused() {
        giveRightTheNodeId("1");
        onBoth(node -> configure(node, Mode.OWN_CONNECTIONS));
        left.management.deploy(Build.rar());

        assertThatThrownBy(() -> right.management.deploy(Build.rar()))
                .hasMessageContainingAll("transaction node id '1'", "jboss.tx.node.id");

        // The server goes on asking the refused adapter for its branches, and must survive the answer.
        awaitRecoveryPasses(right, 2);
    }

    @Test
    void ownConnectionsLoseNothingToAKilledServerAndARestartedDatabase() {
        EchoLoad load = startLoad(Mode.OWN_CONNECTIONS);

        right.server.kill();
        load.awaitDeliveriesOn(left);
        primary.kill();
        primary.start();
        load.awaitDeliveriesOn(left);
        // Only its own recovery can finish what it had prepared.
        right.server.start();
        load.awaitDeliveriesOn(left, right);

        load.finishAndCheck(1);
    }

    @Test
    @Order(Integer.MAX_VALUE) // The killed server is not needed again.
    void aSharedDatasourceLosesNothingToARestartedDatabaseAndAKilledServer() {
        EchoLoad load = startLoad(Mode.SHARED_DATASOURCE);

        primary.restart();
        load.awaitDeliveriesOn(left, right);
        right.server.kill();
        load.awaitDeliveriesOn(left);

        load.finishAndCheck(1);
    }

    @ParameterizedTest
    @EnumSource
    @Tag("stress")
    void aPromotedStandbyLosesNothing(Mode mode) {
        spare.follow(primary);
        startLoad(mode);

        PostgresServer failed = primary;
        failed.kill();
        spare.promote();
        primary = spare;
        spare = failed;

        EchoLoad load = new EchoLoad(committed());
        load.awaitDeliveriesOn(left, right);
        load.finishAndCheck(1);
    }

    @Test
    @Tag("stress")
    void aSecondVersionOfAContractIsRolledOutServerByServer() {
        EchoLoad load = startLoad(Mode.SHARED_DATASOURCE);
        WebArchive second = Node.application(SecondEchoListener.class, "parley-2.sql");

        left.management.deploy(second);
        left.call("serve", "Echo2");
        // An old server that starts again must not take the new contract away.
        right.deployApplication();
        load.awaitMore("contract = 'Echo2'");
        load.awaitMore("listener = 'FirstEchoListener'");
        right.management.deploy(second);
        load.awaitMore("contract = 'Echo2' AND node = '" + right.name + "'");
        load.awaitMore("contract = 'Echo1' AND listener = 'SecondEchoListener'");

        load.finishAndCheck(2);
        assertThat(load.count("handled WHERE contract = 'Echo2' AND listener = 'FirstEchoListener'"))
                .isZero();
    }

    @Test
    @Tag("stress")
    void theBranchesOfACrashedServerWaitForItsOwnRecovery() {
        deploy(Mode.OWN_CONNECTIONS);
        String undecided = CommittedTasks.newText(Task.HALT_UNDECIDED);
        String decided = CommittedTasks.newText(Task.HALT_DECIDED);
        left.management.deliver(Node.APPLICATION, "TaskListener", false);
        right.call("arm", "");
        left.call("ask", undecided);
        left.call("ask", decided);
        patiently()
                .untilAsserted(() -> assertThat(right.log())
                        .contains(ObservedResource.HELD + undecided, ObservedResource.HELD + decided));
        right.server.kill();
        List<String> inDoubt = committed().prepared();
        assertThat(inDoubt).hasSize(4);
        List<String> transactionIds = primary.query("SELECT transaction FROM pg_prepared_xacts");

        left.management.deliver(Node.APPLICATION, "TaskListener", true);
        awaitRecoveryPasses(left, 3);

        assertThat(committed().prepared()).isEqualTo(inDoubt);
        assertThat(committed().notes(undecided)).isEmpty();
        assertThat(committed().notes(decided)).isEmpty();

        right.server.start();

        for (String text : List.of(undecided, decided)) {
            committed().awaitNote(text);
            assertThat(committed().attempts(text)).containsExactly("1");
            assertThat(committed().messages(text)).hasSize(1);
        }
        assertThat(transactionIds)
                .as("committed, not repeated")
                .containsAll(committed().notes(decided))
                .containsAll(committed().messages(decided));
        assertThat(transactionIds)
                .as("rolled back and repeated")
                .doesNotContainAnyElementsOf(committed().notes(undecided));
    }

    /** Passes are five seconds apart, and a branch counts as an orphan after two. */
    private static void awaitRecoveryPasses(Node node, int passes) {
        String logger = "/subsystem=logging/logger=com.arjuna.ats.arjuna";
        Supplier<Long> logged = () -> node.detailedLog()
                .lines()
                .filter(line -> line.contains("Periodic recovery second pass"))
                .count();
        long before = logged.get();
        node.management.execute(logger, "add", Map.of("level", "DEBUG"));
        patiently().alias("recovery passes").until(() -> logged.get() >= before + passes);
        node.management.execute(logger, "remove", Map.of());
    }

    private EchoLoad startLoad(Mode mode) {
        deploy(mode);
        left.call("serve", "Echo1");
        EchoLoad load = new EchoLoad(committed());
        load.awaitDeliveriesOn(left, right);
        return load;
    }

    private void deploy(Mode mode) {
        giveRightTheNodeId("2");
        onBoth(node -> {
            configure(node, mode);
            node.deploy();
        });
    }

    private void configure(Node node, Mode mode) {
        boolean shared = mode == Mode.SHARED_DATASOURCE;
        node.addDatasources(shared ? Datasource.PLAIN : Datasource.XA, url + "?targetServerType=primary");
        node.set(Map.of("schema", schema));
        node.set(shared ? Map.of("datasource", "java:/ShopDS") : Map.of("store", url, "user", PostgresServer.USER));
    }

    /** In the configuration and not by the usual property, so Parley has to ask the transaction manager. */
    private static void giveRightTheNodeId(String id) {
        if (!right.management
                .read(TRANSACTIONS, "node-identifier")
                .resolve()
                .asString()
                .equals(id)) {
            right.management.write(TRANSACTIONS, "node-identifier", id);
            right.server.kill();
            right.server.start();
        }
    }

    private CommittedTasks committed() {
        return new CommittedTasks(primary, schema);
    }

    private static void onBoth(Consumer<Node> action) {
        CompletableFuture<Void> other = CompletableFuture.runAsync(() -> action.accept(right));
        try {
            action.accept(left);
        } finally {
            other.join();
        }
    }
}
