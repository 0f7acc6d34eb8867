package dev.parley.it.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.it.postgres.LeakCheck;
import dev.parley.it.server.WildFly;
import dev.parley.it.telemetry.Collector;
import dev.parley.it.telemetry.Subsystems;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Redeploys the adapter, and with it the shop, on a server that has the subsystems for telemetry. */
class ShopRedeployIT {
    private static final String ADAPTER = "dev.parley.adapter.ParleyResourceAdapter";

    @Test
    void redeploysKeepTracingAndLeakNoThreadOrClassLoader() {
        redeploy(3);
    }

    @Test
    @Tag("stress")
    void manyRedeploysKeepTracingAndLeakNoThreadOrClassLoader() {
        redeploy(Integer.getInteger("redeploys", 50));
    }

    private static void redeploy(int rounds) {
        try (Collector collector = new Collector();
                WildFly server = new WildFly("shop-redeploy")
                        .configuration("standalone.xml")
                        .jvmOptions(
                                "-Xmx1g",
                                "-XX:TieredStopAtLevel=1",
                                "-XX:+UseSerialGC",
                                "-XX:SoftRefLRUPolicyMSPerMB=0")
                        .fastRecovery()) {
            server.start().management().makeParleyTheDefaultAdapter();
            // Each HTTP thread keeps the first application that it served.
            server.management().write("/subsystem=io/worker=default", "task-max-threads", 1);
            Subsystems.add(server, collector);
            server.stop();
            Shop shop = new Shop(server);
            traceAnOrder(shop, collector);

            for (int round = 0; round < rounds; round++) {
                server.management().execute("/deployment=parley.rar", "redeploy", Map.of());
                traceAnOrder(shop, collector);
            }

            // Besides the current adapter, a static field of Netty keeps the first. The HTTP thread keeps the
            // first shop, whose module is linked to the second adapter.
            await().atMost(Duration.ofSeconds(80))
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofSeconds(1))
                    .untilAsserted(
                            () -> assertThat(LeakCheck.copies(server, ADAPTER)).hasSizeBetween(1, 3));
            assertThat(vertxThreads(server)).isNotEmpty();
            server.management().undeploy("parley-shop.war");
            server.management().undeploy("parley.rar");
            await().atMost(WildFly.PATIENCE)
                    .untilAsserted(() -> assertThat(vertxThreads(server)).isEmpty());
        }
    }

    private static void traceAnOrder(Shop shop, Collector collector) {
        String order = shop.place("BOOK", 1);
        shop.verdict(order);
        await().atMost(WildFly.PATIENCE)
                .untilAsserted(() -> assertThat(collector.tracesOfGroup(order))
                        .anySatisfy(trace -> assertThat(collector.tree(trace))
                                .contains("POST /parley-shop/orders", "  send //shop/Inventory")));
    }

    private static List<String> vertxThreads(WildFly server) {
        return server.jcmd("Thread.print").stream()
                .filter(line -> line.startsWith("\"vert"))
                .toList();
    }
}
