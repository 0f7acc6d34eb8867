package dev.parley.it.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.it.server.Http;
import dev.parley.it.server.WildFly;
import dev.parley.it.telemetry.Collector;
import dev.parley.it.telemetry.Subsystems;
import jakarta.json.Json;
import jakarta.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An operator's night: payments fail for two causes, and are sent again after the fix. */
@Tag("stress")
class ShopReplayIT {

    private static final int PER_CAUSE = 250;

    @Test
    void everyOrderEndsOnceWithOneTraceAfterRetriesAndAKill() throws Exception {
        try (WildFly server = new WildFly("shop-replay")
                        .configuration("standalone.xml")
                        .fastRecovery();
                Collector collector = new Collector()) {
            server.start().management().makeParleyTheDefaultAdapter();
            Subsystems.add(server, collector);
            server.stop();
            Console console = new Console(server);
            Shop shop = new Shop(server.property("shop.deadlineSeconds", 3600));
            ParleyCli cli = new ParleyCli(server);
            cli.runScript(
                    "ALTER QUEUE PaymentQueue WITH POISON_MESSAGE_HANDLING (ACTION = PARK, MAX_ATTEMPTS = 2, MAX_BACKOFF = 500)");
            server.management()
                    .deploy(ShrinkWrap.create(WebArchive.class, "sql.war").addClass(SqlServlet.class));
            sql(server, """
                    alter table payment add constraint fraud check (amount <> 24) nocheck
                    alter table payment add constraint fee check (100 / (amount - 36) < 1000) nocheck""");

            List<String> failing = new ArrayList<>();
            for (int i = 0; i < 2 * PER_CAUSE; i++) {
                failing.add(shop.place("BOOK", 2 + i % 2));
            }
            // Some orders must succeed, or the failures count as an outage, and nothing is parked.
            await().atMost(WildFly.PATIENCE.multipliedBy(2)).untilAsserted(() -> {
                shop.place("BOOK", 1);
                assertThat(failures(console))
                        .map(group -> group.getInt("parked"))
                        .containsExactly(PER_CAUSE, PER_CAUSE);
            });
            List<String> causes = failures(console).stream()
                    .map(group -> group.getString("causeId"))
                    .toList();
            assertThat(cli.run("failures")).contains("Check constraint violation", "Division by zero");

            sql(server, "alter table payment drop constraint fraud\nalter table payment drop constraint fee");
            console.post(
                    "api/v1/repairs/retry-parked",
                    Json.createObjectBuilder()
                            .add("cause", causes.get(0))
                            .add("dryRun", false)
                            .build()
                            .toString());
            Process retry = cli.start("retry", "--all", "--cause", causes.get(1));
            await().atMost(WildFly.PATIENCE)
                    .pollInterval(Duration.ofMillis(5))
                    .until(() -> failures(console).stream().allMatch(group -> group.getInt("parked") < PER_CAUSE));
            server.kill();
            retry.waitFor();
            server.start();
            cli.run("retry", "--all");

            await().atMost(WildFly.PATIENCE).until(shop::faults, List::isEmpty);
            assertThat(failures(console)).isEmpty();
            assertThat(failing).allSatisfy(order -> {
                assertThat(shop.order(order).getString("status")).isEqualTo("CONFIRMED");
                assertThat(collector.tracesOfGroup(order)).hasSize(1);
            });
        }
    }

    private static void sql(WildFly server, String statements) {
        Http.body(server.http().post("/sql/", statements));
    }

    private static List<JsonObject> failures(Console console) throws Exception {
        return Shop.json(console.get("api/v1/views/failures"))
                .getJsonArray("rows")
                .getValuesAs(JsonObject.class);
    }
}
