package dev.parley.it.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.it.adapter.Archives;
import dev.parley.it.crash.app.Api;
import dev.parley.it.crash.app.ControlServlet;
import dev.parley.it.crash.app.Order;
import dev.parley.it.crash.app.Rows;
import dev.parley.it.server.Build;
import dev.parley.it.server.Datasource;
import dev.parley.it.server.Http;
import dev.parley.it.server.WildFly;
import dev.parley.testing.PostgresServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** A WildFly that boots quickly, with the adapter as it ships, the ledger's application, and a PostgreSQL of its own. */
final class CrashServer implements AutoCloseable {
    static final String RECOVERY_BACKOFF = "RecoveryEnvironmentBean.recoveryBackoffPeriod";
    static final String ORPHAN_INTERVAL = "JTAEnvironmentBean.orphanSafetyInterval";

    private static final List<String> JVM_OPTIONS = List.of(
            "-Xms512m",
            "-Xmn300m",
            "-Xmx1g",
            "-XX:MetaspaceSize=256m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote");

    final PostgresServer postgres = new PostgresServer("max_connections = 500", "max_prepared_transactions = 500");
    final WildFly server;

    private final Map<String, String> dialogs = new ConcurrentHashMap<>();

    CrashServer(String name, Mode mode) {
        this(name, mode, WildFly::new);
    }

    CrashServer(String name, Mode mode, Function<String, WildFly> distribution) {
        postgres.execute(Rows.TABLE);
        server = distribution
                .apply(name + "-" + mode.name().toLowerCase(Locale.ROOT))
                .configuration(CrashServer.class.getResource("lean.xml"))
                .jvmOptions(jvmOptions())
                .property(RECOVERY_BACKOFF, 1)
                .property(ORPHAN_INTERVAL, 500)
                .property("parley.lockTimeout", 1000)
                .copyIn(Datasource.driver())
                .copyIn(Build.rar())
                .copyIn(application());
        // A killed server cannot delete the native library that SQLite's driver unpacks.
        server.property("org.sqlite.tmpdir", server.directory().resolve("tmp"));
        mode.configure(server, postgres);
    }

    static String[] jvmOptions(String... more) {
        return Stream.concat(JVM_OPTIONS.stream(), Stream.of(more)).toArray(String[]::new);
    }

    static WebArchive application() {
        return Archives.war("ledger", "deployment.postgresql.jar", "org.jboss.jts", "org.jboss.jboss-transaction-spi")
                .addPackage(ControlServlet.class.getPackage())
                .addAsResource(ControlServlet.class.getPackage(), "parley.sql", Archives.SCRIPT);
    }

    static ConditionFactory patiently() {
        return await().atMost(WildFly.PATIENCE).pollDelay(Duration.ZERO);
    }

    /** Watches the log, because the management client would cost the server a good part of its boot. */
    void start() {
        int logged = server.log().length();
        server.launch();
        patiently()
                .atMost(WildFly.PATIENCE.multipliedBy(3))
                .until(() -> !server.isRunning() || server.log().indexOf(") started ", logged) > 0);
        assertThat(server.log().substring(logged)).contains(") started in ");
    }

    String call(String path) {
        return Http.body(server.http().get("/ledger/" + path));
    }

    /** Returns whether the order and its row are committed. The only refusal to expect is that of a locked group. */
    boolean send(Order order) {
        HttpResponse<String> response = server.http().get("/ledger/send?order=" + order + "&dialog=" + dialogOf(order));
        return !response.body().contains("stayed locked") && Http.body(response).equals(order.toString());
    }

    String dialogOf(Order order) {
        if (order.api() == Api.DIALOG && !dialogs.containsKey(order.stream())) {
            dialogs.put(order.stream(), call("begin"));
        }
        return dialogs.get(order.stream());
    }

    List<String> preparedInPostgres() {
        return postgres.query("SELECT gid FROM pg_prepared_xacts");
    }

    /** The names of the records in Narayana's log, which can be read while the server is down. */
    List<String> loggedTransactions() {
        // Listing fails if a record is deleted meanwhile.
        return patiently().ignoreException(UncheckedIOException.class).until(this::logRecords, records -> true);
    }

    private List<String> logRecords() {
        try (Stream<Path> files = Files.walk(server.directory().resolve("data/tx-object-store"))) {
            return files.filter(Files::isRegularFile)
                    .filter(file -> file.toString().contains("/StateManager/"))
                    // A kill between creating a file and writing it leaves an empty one, which Narayana ignores for
                    // good.
                    .filter(file -> file.toFile().length() > 0)
                    .map(file -> file.getFileName().toString())
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void assertNothingInDoubt() {
        assertThat(call("branches")).as("the broker's prepared branches").isEqualTo("0");
        assertThat(preparedInPostgres()).as("prepared in PostgreSQL").isEmpty();
        assertThat(loggedTransactions()).as("the transaction log").isEmpty();
    }

    void awaitDeliveries() {
        patiently().alias("empty queues").until(() -> call("waiting").equals("0"));
    }

    /** Waits until nothing is left to recover or to deliver, and checks that recovery then has nothing to say. */
    void awaitRest() {
        patiently().untilAsserted(() -> {
            call("recover");
            assertNothingInDoubt();
        });
        awaitDeliveries();
        patiently().untilAsserted(this::assertNothingInDoubt);
        // The pass that is under way may have listed a branch before it was finished.
        call("recover");
        int logged = server.log().length();
        call("recover");
        assertThat(server.log().substring(logged))
                .as("the log of a further pass")
                .doesNotContain(" WARN ", " ERROR ");
    }

    @Override
    public void close() {
        try (postgres) {
            server.close();
        }
    }
}
