package dev.parley.it.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.parley.it.server.Http;
import dev.parley.it.server.WildFly;
import dev.parley.it.telemetry.Collector;
import dev.parley.it.telemetry.Subsystems;
import jakarta.json.Json;
import jakarta.json.JsonObject;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The two archives, copied into an untouched full server, and into a plain one after the one command it needs. That one also gets the subsystems for telemetry. */
@ParameterizedClass
@ValueSource(strings = {"standalone-full.xml", "standalone.xml"})
class ShopIT {
    private static WildFly server;
    private static Shop shop;
    private static Console console;
    private static Collector collector;

    @Parameter
    String configuration;

    @BeforeParameterizedClassInvocation
    static void start(String configuration) {
        server = new WildFly("shop-" + configuration).configuration(configuration);
        collector = new Collector();
        if (configuration.equals("standalone.xml")) {
            server.start().management().makeParleyTheDefaultAdapter();
            Subsystems.add(server, collector);
            server.stop();
        }
        console = new Console(server);
        shop = new Shop(server);
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        server.close();
        collector.close();
    }

    @AfterEach
    void theBooksBalanceAndNothingFailed() {
        awaitBalance();
        assertThat(server.log()).as(configuration).doesNotContain(" ERROR ", " SEVERE ");
    }

    @Test
    void theArchiveServesItsConsole() throws Exception {
        assertThat(console.get("main.js")).contains("import");
        assertThat(console.get("api/v1/views/services")).contains("//shop/Orders");
        assertThat(console.get("metrics")).contains("parley_queue_messages");
    }

    @Test
    void aBookIsReservedChargedAndConfirmed() {
        String id = shop.place("BOOK", 2);

        assertThat(shop.verdict(id).getString("status")).isEqualTo("CONFIRMED");
        assertThat(shop.steps())
                .filteredOn(step -> step.order().equals(id))
                .extracting(Shop.Step::action)
                .containsExactly(
                        "asks inventory for 2 x BOOK",
                        "reserves 2 x BOOK",
                        "asks payments for $24",
                        "charges $24",
                        "CONFIRMED");
    }

    @Test
    void oneOrderIsOneTrace() {
        assumeTelemetry();

        String book = shop.place("BOOK", 1);
        String unicorn = shop.place("UNICORN", 1);

        awaitTrace(book, """
        POST /parley-shop/orders
          send //shop/Inventory
            process //shop/Inventory
              send //shop/Orders
                process //shop/Orders
                  send //shop/Payments
                    process //shop/Payments
                      send //shop/Orders
                        process //shop/Orders
                          process //shop/Inventory
                          process //shop/Payments
        """);
        awaitTrace(unicorn, """
        POST /parley-shop/orders
          send //shop/Inventory
            process //shop/Inventory
              process //shop/Orders
        """);
        assertThat(collector.spans().toString()).doesNotContain("BOOK", "UNICORN");
    }

    @Test
    void aDisabledQueueShowsInTheReadinessCheckAndLeavesTheServerReady() throws Exception {
        assumeTelemetry();
        assertThat(readiness()).containsEntry("status", Json.createValue("UP"));

        new ParleyCli(server).runScript("CREATE QUEUE Stopped WITH STATUS = OFF");

        assertThat(readiness().getString("status")).isEqualTo("DEGRADED");
        assertThat(readiness().getString("reasons")).isEqualTo("The queue [dbo].[Stopped] is disabled.");
        new ParleyCli(server).runScript("DROP QUEUE Stopped");
    }

    @Test
    void theMetersShowInTheServersMicrometer() {
        assumeTelemetry();
        shop.verdict(shop.place("BOOK", 1));

        await().atMost(WildFly.PATIENCE).untilAsserted(() -> {
            assertThat(collector.meter("parley.queue.arrivals", "queue", "[dbo].[PaymentQueue]"))
                    .hasValueSatisfying(arrivals -> assertThat(arrivals).isPositive());
            assertThat(collector.meter("parley.queue.enabled", "queue", "[dbo].[PaymentQueue]"))
                    .contains(1.0);
        });
    }

    @Test
    void anUnknownSkuIsRejected() {
        assertRejected(shop.place("UNICORN", 1), "Unknown sku UNICORN");
    }

    @Test
    void aDeclinedPaymentReleasesTheOnlyPiano() {
        assertRejected(shop.place("PIANO", 1), "Payment declined");
        awaitBalance();

        assertRejected(shop.place("PIANO", 1), "Payment declined");
        assertRejected(shop.place("PIANO", 2), "PIANO is out of stock");
    }

    @Test
    void fiveLampsGoToFiveOfEightOrders() {
        List<String> orders = IntStream.range(0, 8)
                .parallel()
                .mapToObj(i -> shop.place("LAMP", 1))
                .toList();

        assertThat(orders)
                .map(id -> shop.verdict(id).getString("status"))
                .filteredOn("CONFIRMED"::equals)
                .hasSize(5);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                   | JSON object
            BOOK                                 | JSON object
            []                                   | JSON object
            {"quantity":1}                       | sku
            {"sku":"","quantity":1}              | sku
            {"sku":7,"quantity":1}               | sku
            {"sku":"BOOK"}                       | quantity
            {"sku":"BOOK","quantity":0}          | quantity
            {"sku":"BOOK","quantity":1.5}        | quantity
            {"sku":"BOOK","quantity":4294967297} | quantity
            """)
    void aBadOrderIsToldWhatIsWrong(String body, String culprit) {
        HttpResponse<String> response = server.http().post(Shop.ORDERS, body);

        assertThat(response.statusCode()).isEqualTo(400);
        assertThat(Shop.json(response.body()).getString("error")).contains(culprit + " ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"7", "00000000-0000-0000-0000-000000000007"})
    void anUnknownOrderIsNotFound(String id) {
        HttpResponse<String> response = server.http().get(Shop.ORDERS + "/" + id);

        assertThat(response.statusCode()).isEqualTo(404);
        assertThat(Shop.json(response.body()).getString("error")).isEqualTo("There is no order " + id);
    }

    private void assumeTelemetry() {
        assumeTrue(configuration.equals("standalone.xml"), "The full server has no telemetry.");
    }

    /** The two deliveries of EndDialog can come in either order, so the lines' order is not compared. */
    private static void awaitTrace(String order, String tree) {
        await().atMost(WildFly.PATIENCE)
                .untilAsserted(() -> assertThat(collector.tracesOfGroup(order))
                        .singleElement()
                        .satisfies(trace -> assertThat(withoutFailedAttempts(collector.tree(trace)))
                                .containsExactlyInAnyOrderElementsOf(
                                        tree.lines().toList())));
    }

    /** A delivery fails once if it comes just before the row that was committed with its message. */
    private static List<String> withoutFailedAttempts(List<String> tree) {
        return tree.stream().filter(line -> !line.endsWith(")")).toList();
    }

    /** The data of Parley's one check, from a server that must be ready. */
    private static JsonObject readiness() {
        List<JsonObject> checks = Shop.json(Http.body(server.managementHttp().get("/health/ready")))
                .getJsonArray("checks")
                .getValuesAs(JsonObject.class)
                .stream()
                .filter(check -> check.getString("name").equals("parley"))
                .toList();
        assertThat(checks).hasSize(1);
        return checks.get(0).getJsonObject("data");
    }

    private static void assertRejected(String id, String reason) {
        JsonObject order = shop.verdict(id);
        assertThat(order.getString("status")).isEqualTo("REJECTED");
        assertThat(order.getString("reason")).isEqualTo(reason);
    }

    private static void awaitBalance() {
        await().atMost(WildFly.PATIENCE).until(shop::faults, List::isEmpty);
    }
}
