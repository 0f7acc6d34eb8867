package dev.parley.admin.http;

import static dev.parley.admin.http.ServedShop.ADMIN;
import static dev.parley.admin.http.ServedShop.READ_ONLY;
import static dev.parley.admin.http.ServedShop.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.Dialog;
import dev.parley.engine.node.RequestSources;
import dev.parley.engine.sql.WaitingRequests;
import dev.parley.engine.sql.WaitingRequests.Obstacle;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console in a real browser. */
class ConsoleTest extends ApiTest {

    private static final String MARKUP = "<img src=x onerror=\"document.title='owned'\">";

    @TempDir
    static Path downloads;

    private static Browser browser;

    @BeforeAll
    static void startBrowser() throws IOException {
        browser = new Browser(downloads);
    }

    @AfterAll
    static void stopBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void nothingWentWrongInTheBrowser() {
        browser.open(URI.create("about:blank"));
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void anAdminFindsAnOrderSeesWhereItIsStuckAndRetriesIt() throws IOException {
        Dialog order = shop.reserve("{\"sku\": \"PIANO\", \"quantity\": 1}");
        Dialog inventory =
                shop.session.receive("InventoryQueue").first().orElseThrow().dialog();
        inventory.send("//shop/Reserved", "{\"price\": 4200}");
        shop.session.receive("OrderQueue").messages();
        shop.park(order.groupId(), "{\"order\": 1017, \"amount\": 4200}");
        inventory.end();
        signIn(ADMIN);

        for (UUID id : List.of(order.conversationId(), order.groupId())) {
            browser.click("Catalog");
            browser.shows("Services", "//shop/Payments", "Contracts", "//shop/Ordering");
            browser.enter("#search input", "{" + id + "}");
            browser.shows(
                    "Conversation group " + order.groupId(),
                    "//shop/Reserve",
                    "PIANO",
                    "//shop/Reserved",
                    "received",
                    "//shop/Charge",
                    "parked, 1 failure",
                    "End dialog",
                    "Last failure",
                    "The card was declined");
        }
        browser.screenshot("group");
        assertThat(browser.evaluate(
                        "[...document.querySelectorAll('.tip')].map(tip => Math.round(tip.getBBox().x / 245))"))
                .as("the lanes that the arrows end in")
                .isEqualTo(List.of(1L, 2L, 3L, 2L));
        browser.clickOn(".step:nth-of-type(5)");
        browser.shows("Message Type //shop/Reserved", "Body {\"price\": 4200}");

        browser.click("Findings");
        browser.shows("Parked groups", "//shop/Payments");
        browser.screenshot("findings");
        browser.click("Retry");
        browser.shows("full set of attempts");
        browser.click("Retry");
        eventually(() -> shop.views().parkedGroups().stream().findAny().isEmpty());
    }

    @Test
    void anAdminWatchesAQueueFillPagesThroughItAndEnablesIt() throws IOException {
        Dialog dialog = shop.reserve();
        for (int sample = 0; sample < 7; sample++) {
            reader.rows("load");
            shop.advance(Duration.ofSeconds(20));
            for (int more = 0; more < sample * 2; more++) {
                dialog.send("//shop/Reserve", "item " + sample + "." + more);
            }
        }
        shop.execute("ALTER QUEUE InventoryQueue WITH STATUS = OFF");
        signIn(ADMIN);
        browser.shows("1 finding", "Messages waiting 42", "InventoryQueue", "Disabled 42");
        browser.screenshot("queues");

        browser.clickOn("a[href*=InventoryQueue]");
        browser.shows("Depth Now 42", "Oldest message", "Per second", "//shop/Reserve 24 Ready");
        browser.screenshot("queue");
        browser.click("Next");
        browser.shows("//shop/Reserve 41 Ready");
        browser.click("Open");
        browser.shows("Body item 6.11");
        browser.click("Close");
        browser.click("CSV");
        Path file = downloads.resolve("parley-messages.csv");
        eventually(() -> Files.exists(file) && Files.readAllLines(file).size() == 43);

        browser.click("Enable");
        browser.shows("start again");
        browser.click("Enable");
        browser.shows("InventoryQueue", "Enabled");
        assertThat(shop.session.receive("InventoryQueue").messages()).hasSize(42);
    }

    @Test
    void theOverviewShowsTheRequestsThatWaitInEachSource() throws IOException {
        signIn(READ_ONLY);
        assertThat(browser.text()).doesNotContain("Requests to send");

        Obstacle down = new Obstacle("Its database does not answer.", "Start it.", Optional.of("secret"));
        RequestSources sources = shop.broker.engine().requestSources();
        sources.add(RequestSources.SQL, () -> new WaitingRequests(1200, Duration.ofMinutes(3)));
        sources.add("billing", () -> WaitingRequests.unreachable(down));
        sources.add("crm", () -> WaitingRequests.NONE);
        browser.click("Catalog");
        browser.click("Queues");
        browser.shows(
                "1 finding",
                "Requests to send",
                "billing Unreachable – – Its database does not answer.",
                "crm Reachable 0 – –",
                "sql Reachable 1,200 3 min");
        browser.screenshot("requests");
        assertThat(reader.get("/api/v1/views/findings").body())
                .contains("billing")
                .doesNotContain("secret");
    }

    @Test
    void anAdminCountsDialogsAndThenEndsThem() throws IOException {
        shop.reserve("done").end();
        shop.session.receive("InventoryQueue").messages();
        signIn(ADMIN);

        browser.click("Dialogs");
        browser.shows("//shop/Inventory Target", "Disconnected inbound");
        browser.click("End dialogs…");
        browser.enter("[name=hours]", "0");
        browser.shows("Would end 1 dialog");
        browser.screenshot("end-dialogs");
        browser.click("End them");

        browser.shows("No dialog is open.", "Ended 1 dialog");
    }

    @Test
    void anAdminSkipsOnePoisonMessageAndEndsTheDialogOfAnother() {
        shop.park(UUID.randomUUID(), "first");
        signIn(ADMIN);
        browser.click("Findings");
        browser.click("Skip");
        browser.shows("goes on without its poison message");
        browser.click("Skip");
        eventually(() -> shop.views().parkedGroups().stream().findAny().isEmpty());

        shop.park(UUID.randomUUID(), "second");
        browser.click("Catalog");
        browser.click("Findings");
        browser.click("End dialog");
        browser.enter("[name=description]", "No such card");

        eventually(() -> shop.views().parkedGroups().stream().findAny().isEmpty());
        assertThat(shop.views().skippedMessages().stream().map(skipped -> skipped.text()))
                .containsExactlyInAnyOrder("first", "second");
        assertThat(shop.session
                        .receive("OrderQueue")
                        .waitUpTo(Duration.ofSeconds(30))
                        .first()
                        .orElseThrow()
                        .text())
                .contains("50000", "No such card");
    }

    @Test
    void aBulkEndSparesWaitingMessagesUntilTheAdminHasCountedThemForDiscarding() {
        shop.reserve("one", "two").end();
        signIn(ADMIN);
        browser.click("Dialogs");
        browser.click("End dialogs…");
        browser.clickOn("[name=state] [value=DISCONNECTED_INBOUND]");
        browser.enter("[name=hours]", "0");
        browser.shows("Would end 0 dialogs", "1 spared");

        browser.clickOn("[name=discardMessages] [value=true]");
        browser.click("Count");
        browser.shows("Would end 1 dialog", "Would discard 2 messages");
        assertThat(shop.views().queue("InventoryQueue").stream()).hasSize(3);
        browser.click("End them");

        browser.shows("Ended 1 dialog", "Discarded 2 messages");
        assertThat(shop.views().queue("InventoryQueue").stream()).isEmpty();
    }

    @Test
    void namesAndBodiesStayTextAndTheReadOnlyTokenShowsNoBodyAndNoRepair() throws IOException {
        Dialog lost = shop.begin(MARKUP, UUID.randomUUID());
        lost.send("//shop/Reserve", "secret " + MARKUP);
        shop.park(lost.groupId(), "secret " + MARKUP);
        signIn(ADMIN);
        browser.click("Transmission");
        browser.shows("//shop/Orders " + MARKUP, "no connection to another broker");
        browser.screenshot("transmission");
        browser.enter("#search input", lost.handle().toString());
        browser.shows("in transmission", "Body secret " + MARKUP);
        assertThat(browser.evaluate("document.querySelectorAll('main img').length"))
                .isEqualTo(0L);

        browser.click("Sign out");
        browser.enter("[name=token]", "not-the-token");
        browser.shows("That token is not accepted.");
        assertThat(browser.errors()).singleElement().asString().contains("401");
        browser.enter("[name=token]", READ_ONLY);
        browser.shows("in transmission", "The read-only token shows no body");
        assertThat(browser.text()).doesNotContain("secret");
        browser.click("Readers");
        browser.shows("No reader is running.");
        browser.click("Findings");
        browser.shows("Parked groups", "//shop/Payments");
        assertThat(browser.text()).doesNotContain("secret");
        assertThat(browser.evaluate(
                        "[...new Set([...document.querySelectorAll('main button')].map(b => b.textContent))]"))
                .isEqualTo(List.of("CSV", "Previous", "Next"));
    }

    private void signIn(String token) {
        browser.open(shop.address());
        browser.enter("[name=token]", token);
        browser.shows("All queues");
    }
}
