package dev.parley.it.crash;

import static dev.parley.it.crash.CrashServer.patiently;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.it.adapter.Archives;
import dev.parley.it.amqp.AmqpClients;
import dev.parley.it.crash.app.Api;
import dev.parley.it.crash.app.ControlServlet;
import dev.parley.it.crash.app.Order;
import dev.parley.it.crash.app.Stage;
import dev.parley.it.postgres.LeakCheck;
import dev.parley.it.server.WildFly;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every generation of the application and of the adapter does real work, and must then be gone without a trace. */
@Tag("stress")
class RedeployIT {
    private static final int ROUNDS = Integer.getInteger("redeploys", 50);
    private static final String ADAPTER = "dev.parley.adapter.ParleyResourceAdapter";
    private static final String SQLITE = "org.sqlite.core.NativeDB";

    private CrashServer site;
    private int orders;

    @AfterEach
    void stopServers() {
        site.close();
    }

    @ParameterizedTest
    @MethodSource("dev.parley.it.crash.Mode#chosen")
    void redeploysLeakNoThreadClassLoaderOrFile(Mode mode) throws IOException {
        site = new CrashServer("redeploy", mode);
        site.server.jvmOptions(CrashServer.jvmOptions("-XX:SoftRefLRUPolicyMSPerMB=0"));
        site.server.property("crash.httpThreads", 1);
        site.server.property("parley.amqpPort", site.server.amqpPort());
        site.server.copyIn(applicationWithLogin());
        site.start();
        work();

        redeploy("ledger.war");
        awaitNoLeak(ControlServlet.class.getName());

        redeploy("parley.rar");
        awaitNoLeak(ControlServlet.class.getName());
        awaitNoLeak(ADAPTER);
        if (mode == Mode.EMBEDDED) {
            awaitNoLeak(SQLITE);
        }
        assertThat(LeakCheck.threads(site.server)).isNotEmpty();

        site.server.management().undeploy("ledger.war");

        site.server.management().undeploy("parley.rar");
        patiently()
                .untilAsserted(() -> assertThat(LeakCheck.threads(site.server)).isEmpty());
        assertThat(site.server.directory().resolve("tmp")).isDirectoryNotContaining("glob:**/parley-*");
        for (Api api : Api.values()) {
            assertThat(new LedgerSnapshot(site.postgres).numbers(api + "-all", Stage.ANSWERED))
                    .isEqualTo(IntStream.range(0, orders).boxed().toList());
        }
    }

    private static WebArchive applicationWithLogin() throws IOException {
        try (InputStream script = ControlServlet.class.getResourceAsStream("parley.sql")) {
            return CrashServer.application()
                    .addAsResource(
                            new StringAsset(new String(script.readAllBytes(), UTF_8) + AmqpClients.LOGIN),
                            Archives.SCRIPT);
        }
    }

    private void redeploy(String deployment) {
        for (int round = 0; round < ROUNDS; round++) {
            site.server.management().execute("/deployment=" + deployment, "redeploy", Map.of());
            work();
            if (round == ROUNDS / 2) {
                site.call("recover");
            }
        }
    }

    private void work() {
        for (Api api : Api.values()) {
            patiently().until(() -> site.send(new Order(api + "-all", orders)));
        }
        orders++;
        workOverAmqp();
        site.awaitDeliveries();
    }

    /** The body is a map, so that the codec reads more than text. */
    private void workOverAmqp() {
        JmsConnectionFactory factory = new JmsConnectionFactory("amqp://127.0.0.1:" + site.server.amqpPort());
        try (JMSContext client = factory.createContext("app", "app", JMSContext.SESSION_TRANSACTED)) {
            Queue queue = client.createQueue("remote");
            client.createProducer().send(queue, Map.<String, Object>of("orders", orders));
            client.commit();
            assertThat(client.createConsumer(queue)
                            .receiveBody(Map.class, WildFly.PATIENCE.toMillis())
                            .get("orders"))
                    .isEqualTo(orders);
            client.commit();
        }
    }

    /**
     * Each class loader that is still reachable has its own copy of a class. Besides the current one there is the one
     * that WildFly's only HTTP thread keeps, through the first request that it served.
     */
    private void awaitNoLeak(String className) {
        patiently()
                .atMost(Duration.ofSeconds(80))
                .pollInterval(Duration.ofSeconds(3))
                .untilAsserted(() -> {
                    // Narayana keeps the resources of a pass until the next.
                    site.call("recover");
                    assertThat(LeakCheck.copies(site.server, className)).hasSizeBetween(1, 2);
                });
    }
}
