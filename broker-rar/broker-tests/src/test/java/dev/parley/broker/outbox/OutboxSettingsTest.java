package dev.parley.broker.outbox;

import static dev.parley.broker.outbox.Application.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerException;
import dev.parley.ReceivedMessage;
import dev.parley.engine.outbox.OutboxDrain;
import dev.parley.engine.sql.WaitingRequests;
import dev.parley.engine.store.Store;
import dev.parley.runtime.Parley;
import dev.parley.runtime.broker.Brokers;
import dev.parley.runtime.broker.Host;
import dev.parley.runtime.config.Settings;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.broker.Cluster;
import dev.parley.testing.broker.ManualExamples;
import dev.parley.testing.broker.Narayana;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.narayana.NarayanaTransactionIntegration;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.naming.NamingException;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways to name an outbox, and the thread that drains it. */
class OutboxSettingsTest extends OutboxTest {

    @Test
    void theManualsTriggerPostsThroughAUrl() throws IOException {
        List<String> sql = ManualExamples.blocks("guides/outbox.md", "sql");
        start(settings(Store.EMBEDDED, "outbox", app.url));
        execute(sql.get(0));
        Stream.of(sql.get(POSTGRES ? 2 : 1).split("\n\n")).forEach(app::run);

        app.run("INSERT INTO orders VALUES (7, 'Zoë')");

        ReceivedMessage message = Cluster.next(broker, "AuditQueue");
        assertThat(message.text().replace(" ", "")).isEqualTo("{\"id\":7,\"customer\":\"Zoë\"}");
        assertThat(message.headers()).containsEntry("JMSXGroupID", "Zoë");
    }

    @Test
    void theManualsGrantsAreEnough() throws IOException {
        String user = app.schema.substring(0, 30);
        app.run("CREATE USER " + user + (POSTGRES ? "" : "@localhost IDENTIFIED BY 'secret'"));
        if (POSTGRES) {
            app.run("GRANT USAGE ON SCHEMA " + app.schema + " TO " + user);
        }
        ManualExamples.blocks("guides/outbox.md", "sql")
                .get(3)
                .lines()
                .forEach(grant -> app.run(grant.replace("TO parley;", "TO " + user + (POSTGRES ? "" : "@localhost"))));
        open(
                Store.EMBEDDED,
                "outbox",
                app.url.replaceFirst("user=\\w+", ""),
                "outboxUser",
                user,
                "outboxPasswordFile",
                Files.writeString(directory.resolve("password"), "secret\n").toString());

        app.run("INSERT INTO parley_outbox (to_service) VALUES ('Jobs')");
        app.post("Jobs", "a");

        assertThat(Cluster.next(broker, "JobQueue").text()).isEqualTo("a");
        await().until(() -> app.column("SELECT error_number FROM parley_outbox").equals(List.of("8402")));
    }

    @Test
    void aDatasourceThatIsBoundLateIsWaitedForWithOneWarningAndHoldsUpNoOther() throws Exception {
        try (Application late = new Application()) {
            Map<String, Object> bound = new ConcurrentHashMap<>(Map.of("java:/Early", pool(app)));
            AtomicInteger misses = new AtomicInteger();
            Host host = new Host() {
                @Override
                public Executor threads() {
                    return cluster.threads;
                }

                @Override
                public Object lookUp(String name) throws NamingException {
                    if (!bound.containsKey(name)) {
                        misses.incrementAndGet();
                        throw new javax.naming.NameNotFoundException(name);
                    }
                    return bound.get(name);
                }
            };
            Settings settings = Settings.resolve(settings(Store.EMBEDDED, "outbox", "java:/Late, java:/Early"), null);
            broker = Brokers.serve(settings, host, InstantSource.system()).await(BrokerTest.PATIENCE);
            opened.push(broker);
            execute(SERVICES);
            late.post("Jobs", "late");
            app.post("Jobs", "early");

            assertThat(Cluster.next(broker, "JobQueue").text()).isEqualTo("early");
            await().until(() -> misses.get() >= 6);
            assertThat(waiting().get("parley_outbox in java:/Late").reachable()).isFalse();

            bound.put("java:/Late", pool(late));
            assertThat(Cluster.next(broker, "JobQueue").text()).isEqualTo("late");
            await().until(() -> waiting().values().stream().allMatch(WaitingRequests.NONE::equals));
            assertThat(cluster.log)
                    .filteredOn(line -> line.startsWith("WARN") && line.contains("java:/Late"))
                    .singleElement()
                    .asString()
                    .contains("No datasource is bound at java:/Late");
        }
    }

    @Test
    void aPoolThatIsPassedInIsDrainedUntilThatIsClosed() throws SQLException {
        Parley parley = start(settings(Store.EMBEDDED));
        execute(SERVICES);
        app.post("Jobs", "a");

        Parley.Draining draining = parley.drainOutbox("shop", pool(app), "parley_outbox");
        assertThat(Cluster.next(broker, "JobQueue").text()).isEqualTo("a");
        assertThat(waiting()).containsOnlyKeys("parley_outbox in shop");
        draining.close();

        assertThat(waiting()).isEmpty();
        assertThat(app.rows()).isZero();
    }

    @Test
    void aLostConnectionIsReplaced() {
        open(Store.EMBEDDED, "outbox", app.url + (POSTGRES ? "&ApplicationName=" + app.schema : ""));
        app.post("Jobs", "a");
        assertThat(Cluster.next(broker, "JobQueue").text()).isEqualTo("a");

        assertThat(
                        app.column(
                                POSTGRES
                                        ? "SELECT pid FROM pg_stat_activity WHERE application_name = current_schema"
                                        : "SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID()"))
                .singleElement()
                .satisfies(id -> app.run(POSTGRES ? "SELECT pg_terminate_backend(" + id + ")" : "KILL " + id));
        app.post("Jobs", "b");

        assertThat(Cluster.next(broker, "JobQueue").text()).isEqualTo("b");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aConnectionGoesBackAsItWasAlsoAfterAFailure(boolean autoCommit) throws SQLException {
        open(Store.EMBEDDED);
        Connection pooled = app.connect();
        pooled.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        pooled.setAutoCommit(autoCommit);
        assertThat(Application.column(pooled, "SELECT id FROM parley_outbox")).isEmpty();
        app.post("Jobs", "a");

        OutboxDrain drain = drain(node(table(pooled)));
        assertThat(app.rows()).isZero();
        app.run("DROP TABLE parley_outbox");
        assertThat(obstacleOf(drain(drain))).contains("ddl --outbox");

        assertThat(pooled.getAutoCommit()).isEqualTo(autoCommit);
        assertThat(pooled.getNetworkTimeout()).isZero();
        assertThat(pooled.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_REPEATABLE_READ);
    }

    @Test
    void aBrokerThatIsOpenForOneCommandDrainsNothing() {
        Settings settings = Settings.resolve(settings(Store.EMBEDDED, "outbox", app.url), null);
        broker = Brokers.open(settings, () -> cluster.threads, InstantSource.system())
                .await(BrokerTest.PATIENCE);
        opened.push(broker);

        assertThat(waiting()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            java:/Shop                              | t; DROP TABLE orders | cannot be the name
            java:/Shop                              | a.b.c                | cannot be the name
            java:/Shop,                             | t                    | neither a jdbc: URL
            mariadb://me:secret@127.0.0.1/shop      | t                    | neither a jdbc: URL
            jdbc:odd://127.0.0.1/shop?password=secret | t                  | no JDBC driver
            """)
    void aWrongSettingIsRefusedAtTheStartWithNoSecretShown(String outbox, String table, String words) {
        assertThatThrownBy(() -> start(settings(Store.EMBEDDED, "outbox", outbox, "outboxTable", table)))
                .hasFieldOrPropertyWithValue("errorNumber", BrokerException.CONFIGURATION)
                .hasMessageContaining(words)
                .hasMessageNotContaining("secret");
    }

    @Test
    void aDriversErrorShowsNoPassword() {
        String url = app.url.replaceFirst("\\?", ";password=secret?");

        open(Store.EMBEDDED, "outbox", url);

        await().until(() -> cluster.log.stream().anyMatch(line -> line.contains("password=***")));
        assertThat(cluster.log).noneMatch(line -> line.contains("secret"));
    }

    @Test
    void aJndiNameInAProgramWithNoJndiGetsItsRemedy() {
        open(Store.EMBEDDED, "outbox", "java:/Shop");

        await().until(() ->
                cluster.log.stream().anyMatch(line -> line.contains("Give the setting outbox a jdbc: URL")));
    }

    private Map<String, WaitingRequests> waiting() {
        return broker.engine().requestSources().waiting();
    }

    /** One that enlists with the transaction manager, as a server's does. */
    private DataSource pool(Application of) throws SQLException {
        AgroalDataSource pool = AgroalDataSource.from(new AgroalDataSourceConfigurationSupplier()
                .connectionPoolConfiguration(options -> options.maxSize(1)
                        .transactionIntegration(new NarayanaTransactionIntegration(Narayana.MANAGER, Narayana.REGISTRY))
                        .connectionFactoryConfiguration(factory -> factory.jdbcUrl(of.url))));
        opened.add(pool);
        return pool;
    }
}
