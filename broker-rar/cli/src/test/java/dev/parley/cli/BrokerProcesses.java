package dev.parley.cli;

import static org.awaitility.Awaitility.await;

import dev.parley.testing.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** The processes and proxies of one test, and the T-SQL that joins them. */
final class BrokerProcesses implements AutoCloseable {

    /** Short timings, so that a test sees retries, a change of lease and the end of tombstones within seconds. */
    static final List<String> SHORT_TIMINGS = List.of("retryDelay=100", "packetLifetime=2000", "leaseTime=1500");

    private final Path directory;
    private final Random seeds;
    private final List<BrokerProcess> nodes = new CopyOnWriteArrayList<>();
    private final List<FaultyProxy> proxies = new CopyOnWriteArrayList<>();

    BrokerProcesses(Path directory, long seed) {
        this.directory = directory;
        seeds = new Random(seed);
    }

    static void eventually(ThrowingRunnable assertion) {
        patiently().untilAsserted(assertion);
    }

    static ConditionFactory patiently() {
        return await().atMost(Duration.ofMinutes(2))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .pollInSameThread()
                .dontCatchUncaughtExceptions();
    }

    BrokerProcess embedded(String name, List<String> settings) {
        return start(name, settings, "store=" + directory.resolve(name), keyFile(name));
    }

    BrokerProcess onPostgres(String name, String schema) {
        return onPostgres(name, schema, SHORT_TIMINGS);
    }

    BrokerProcess onPostgres(String name, String schema, List<String> settings) {
        return start(
                name,
                settings,
                "store=" + PostgresServer.common().url(),
                "user=" + PostgresServer.USER,
                "schema=" + schema,
                keyFile(schema));
    }

    /** Routes a service, from one broker, through a new proxy in front of these nodes. */
    FaultyProxy route(BrokerProcess from, ScriptedService to, int bytesBetweenFaults, BrokerProcess... next)
            throws IOException {
        FaultyProxy proxy =
                new FaultyProxy(Stream.of(next).map(node -> node.port).toList(), seeds.nextLong(), bytesBetweenFaults);
        proxies.add(proxy);
        from.run("CREATE ROUTE To%1$s WITH SERVICE_NAME = '%1$s', ADDRESS = '%2$s'"
                .formatted(to.service, proxy.address()));
        return proxy;
    }

    List<FaultyProxy> proxies() {
        return proxies;
    }

    void listenInClearText(BrokerProcess node, String options) {
        listen(node, "ENCRYPTION = DISABLED" + options);
        node.run("GRANT CONNECT ON ENDPOINT::Link TO public");
    }

    void listenWithTls(BrokerProcess one, BrokerProcess other) {
        exchangeCertificates(one, other);
        for (BrokerProcess node : List.of(one, other)) {
            listen(node, "AUTHENTICATION = CERTIFICATE Own");
            node.run("GRANT CONNECT ON ENDPOINT::Link TO Partner");
        }
    }

    /** Gives each broker the certificate Own, and the user Partner who owns the other's. */
    void exchangeCertificates(BrokerProcess one, BrokerProcess other) {
        Stream.of(one, other).forEach(node -> node.run("""
                CREATE MASTER KEY ENCRYPTION BY PASSWORD = 'only for this test'
                CREATE CERTIFICATE Own WITH SUBJECT = '%s'
                BACKUP CERTIFICATE Own TO FILE = '%s'
                """.formatted(node.name, certificateOf(node))));
        String trust =
                "CREATE USER Partner WITHOUT LOGIN\nCREATE CERTIFICATE Far AUTHORIZATION Partner FROM FILE = '%s'";
        one.run(trust.formatted(certificateOf(other)));
        other.run(trust.formatted(certificateOf(one)));
    }

    @Override
    public void close() throws IOException {
        nodes.forEach(BrokerProcess::close);
        for (FaultyProxy proxy : proxies) {
            proxy.close();
        }
    }

    private static void listen(BrokerProcess node, String options) {
        node.run("""
                CREATE ENDPOINT Link STATE = STARTED AS TCP (LISTENER_PORT = %d, LISTENER_IP = (127.0.0.1))
                FOR SERVICE_BROKER (%s)
                """.formatted(node.port, options));
    }

    private String keyFile(String broker) {
        return "keyFile=" + directory.resolve(broker + ".key");
    }

    private Path certificateOf(BrokerProcess node) {
        return directory.resolve(node.name + ".cer");
    }

    private BrokerProcess start(String name, List<String> settings, String... store) {
        BrokerProcess node = new BrokerProcess(
                name,
                directory,
                Stream.concat(settings.stream(), Stream.of(store)).toList());
        nodes.add(node);
        return node;
    }
}
