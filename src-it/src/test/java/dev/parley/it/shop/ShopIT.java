package dev.parley.it.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.it.server.WildFly;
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

/** The two archives, copied into an untouched full server, and into a plain one after the one command it needs. */
@ParameterizedClass
@ValueSource(strings = {"standalone-full.xml", "standalone.xml"})
class ShopIT {
    private static WildFly server;
    private static Shop shop;
    private static Console console;

    @Parameter
    String configuration;

    @BeforeParameterizedClassInvocation
    static void start(String configuration) {
        server = new WildFly("shop-" + configuration).configuration(configuration);
        if (configuration.equals("standalone.xml")) {
            server.start().management().makeParleyTheDefaultAdapter();
            server.stop();
        }
        console = new Console(server);
        shop = new Shop(server);
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        server.close();
    }

    @AfterEach
    void theBooksBalanceAndNothingFailed() {
        awaitBalance();
        assertThat(server.log()).as(configuration).doesNotContain(" ERROR ");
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

    private static void assertRejected(String id, String reason) {
        JsonObject order = shop.verdict(id);
        assertThat(order.getString("status")).isEqualTo("REJECTED");
        assertThat(order.getString("reason")).isEqualTo(reason);
    }

    private static void awaitBalance() {
        await().atMost(WildFly.PATIENCE).until(shop::faults, List::isEmpty);
    }
}
