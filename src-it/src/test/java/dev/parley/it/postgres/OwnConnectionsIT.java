package dev.parley.it.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.it.adapter.Archives;
import dev.parley.it.postgres.app.Note;
import dev.parley.it.postgres.app.Task;
import dev.parley.it.server.Datasource;
import dev.parley.testing.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.jboss.shrinkwrap.api.spec.ResourceAdapterArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One server, with the broker on connections of its own. The environment names the store and the user throughout. */
class OwnConnectionsIT {
    private static PostgresServer postgres;
    private static Node node;

    private final CommittedTasks committed = new CommittedTasks(postgres, PostgresServer.newSchemaName());

    @BeforeAll
    static void startServers() {
        node = new Node("own-connections");
        postgres = new PostgresServer("log_statement = 'all'");
        postgres.addUser(ManualCommands.USER, ManualCommands.PASSWORD);
        postgres.execute(Note.TABLE);
        node.server
                .environment(Map.of("PARLEY_STORE", postgres.url(), "PARLEY_USER", ManualCommands.USER))
                .start();
    }

    @AfterAll
    static void stopServers() {
        try (PostgresServer last = postgres) {
            node.close();
        }
    }

    @BeforeEach
    void clear() {
        node.clear();
        node.addDatasources(Datasource.XA, postgres.url());
        node.set(Map.of("schema", committed.schema()));
    }

    @AfterEach
    void noLogShowsThePassword() {
        assertThat(node.server.log()).doesNotContain(ManualCommands.PASSWORD);
        assertThat(node.detailedLog()).doesNotContain(ManualCommands.PASSWORD);
    }

    @Test
    void itRunsWithAPasswordFromAFileAndLeavesNothingBehind() throws IOException {
        Path file = Files.writeString(node.server.directory().resolve("password.txt"), ManualCommands.PASSWORD + "\n");
        node.set(Map.of("passwordFile", file.toString()));
        node.deploy();
        int logged = postgres.log().length();

        for (Task task : List.of(Task.JDBC, Task.JPA)) {
            assertWorks("ask", task);
            assertWorks("do", task);
        }
        assertWorks("do", Task.JPA_CALLBACK);

        assertThat(postgres.log().substring(logged).lines())
                .filteredOn(line -> line.contains("PREPARE TRANSACTION 'parley."))
                .hasSize(5);
        assertThat(node.log())
                .containsOnlyOnce(
                        "Parley broker %s is open on PostgreSQL at %s, with its own connections, in schema %s."
                                .formatted(committed.brokerId(), postgres.url(), committed.schema()));
        assertThat(LeakCheck.threads(node.server)).isNotEmpty();
        assertThat(connections()).isNotEmpty();

        node.undeploy();

        // Less than the time after which the driver's cleaner would end by default.
        await().atMost(Duration.ofSeconds(15)).untilAsserted(() -> {
            assertThat(LeakCheck.threads(node.server)).isEmpty();
            assertThat(connections()).isEmpty();
        });
    }

    @Test
    void aWrongPasswordIsRefusedAndNotShown() {
        node.set(Map.of("password", ManualCommands.PASSWORD + "-not"));

        assertThatThrownBy(node::deploy)
                .hasMessageContaining("password authentication failed")
                .hasMessageNotContaining(ManualCommands.PASSWORD);
    }

    @Test
    void theAdaptersOwnPropertiesComeFirst() throws IOException {
        node.set(Map.of("password", "overridden"));
        ResourceAdapterArchive adapter = Archives.adapter();
        String path = "META-INF/ironjacamar.xml";
        String stock = new String(adapter.get(path).getAsset().openStream().readAllBytes(), UTF_8);
        String property = "<config-property name=\"password\">" + ManualCommands.PASSWORD + "</config-property>";
        adapter.delete(path);
        adapter.add(new StringAsset(stock.replace("<transaction-support>", property + "<transaction-support>")), path);

        node.management.deploy(
                ShrinkWrap.create(JavaArchive.class, Node.ADAPTER).merge(adapter));
        node.deployApplication();

        assertWorks("ask", Task.JDBC);
    }

    @Test
    @Tag("stress")
    void itBootsWithAPasswordFromTheCredentialStoreWhileTheDatabaseIsDown() {
        Matcher expression = Pattern.compile("\\$\\{ENC::.*}(?=\")")
                .matcher(node.server.cli(ManualCommands.block("/subsystem=elytron")));
        assertThat(expression.find()).isTrue();
        node.server.cli(ManualCommands.block("/system-property").replace("${ENC::parley:...}", expression.group()));
        node.deploy();
        node.bootWithout(postgres);

        assertWorks("ask", Task.JDBC);

        assertThat(node.log()).containsOnlyOnce("Parley cannot reach").containsOnlyOnce("Parley has reached");
        assertThat(node.server.directory().resolve("configuration/standalone-full.xml"))
                .content()
                .doesNotContain(ManualCommands.PASSWORD);
    }

    private void assertWorks(String order, Task task) {
        String text = CommittedTasks.newText(task);
        node.call(order, text);
        committed.awaitNote(text);
        assertThat(committed.attempts(text)).containsExactly("1");
        assertThat(committed.messages(text)).hasSize(1);
    }

    private static List<String> connections() {
        return postgres.query("SELECT pid FROM pg_stat_activity WHERE usename = '" + ManualCommands.USER + "'");
    }
}
