package dev.parley.admin.http;

import static dev.parley.admin.http.ServedShop.ADMIN;
import static dev.parley.admin.http.ServedShop.READ_ONLY;
import static dev.parley.admin.http.ServedShop.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.parley.Dialog;
import dev.parley.OutgoingMessage;
import dev.parley.XABrokerSession;
import dev.parley.engine.node.RequestSources;
import dev.parley.engine.sql.WaitingRequests;
import dev.parley.engine.sql.WaitingRequests.Obstacle;
import dev.parley.engine.view.Views;
import dev.parley.runtime.session.XASession;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.Test;

/** The console in a real browser. */
class ConsoleTest extends BrowserTest {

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

        assertThat(browser.evaluate(
                        "[...document.querySelectorAll('.tip')].map(tip => Math.round(tip.getBBox().x / 245))"))
                .as("the lanes that the arrows end in")
                .isEqualTo(List.of(1L, 2L, 3L, 2L));
        browser.fits("group");
        browser.clickOn(".step:nth-of-type(5)");
        browser.shows("Message Type //shop/Reserved", "Body {\"price\": 4200}");

        browser.click("Findings");
        browser.shows("Parked groups", "//shop/Payments");
        browser.fits("findings");
        assertThat(browser.evaluate("document.querySelector('[data-key^=GROUP_PARKED] h2 a').hash")
                        .toString())
                .startsWith("#/search?id=");
        browser.clickOn("[data-key^=GROUP_PARKED] button:nth-last-of-type(3)");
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
        browser.fits("queues");

        browser.clickOn("a[href*=InventoryQueue]");
        browser.shows("Depth Now 42", "Oldest message", "Per second", "//shop/Reserve 24 Ready");
        browser.fits("queue");
        browser.click("Next");
        browser.shows("//shop/Reserve 41 Ready");
        browser.click("Open");
        browser.shows("Body item 6.11");
        browser.click("Close");
        browser.click("CSV");
        Path file = browser.downloads.resolve("parley-messages.csv");
        eventually(() -> Files.exists(file) && Files.readAllLines(file).size() == 43);

        browser.click("Enable");
        browser.shows("start again");
        browser.click("Enable");
        browser.shows("InventoryQueue", "Enabled");
        assertThat(shop.session.receive("InventoryQueue").messages()).hasSize(42);
    }

    @Test
    void theOverviewShowsTheRequestsThatWaitInEachSource() throws IOException {
        assumeFalse(isOnPostgres(), "PostgreSQL has a source of requests of its own");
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
        browser.click("Count");
        browser.shows("Would end 1 dialog");
        browser.fits("end-dialogs");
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
        browser.shows("no connection to another broker", "//shop/Orders " + MARKUP);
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
        browser.click("Failures");
        browser.shows("PaymentQueue", "Messages", "Repair log");
        assertThat(browser.text()).doesNotContain("secret", "Replay", "Discard");
    }

    @Test
    void aSharedLinkShowsTheFarSidesOnceTheGroupItselfHasGone() throws IOException {
        Dialog order = shop.reserve("request");
        shop.session.receive("InventoryQueue").first().orElseThrow().dialog().send("//shop/Reserved", "reply");
        Dialog charge = shop.begin("//shop/Payments", order.groupId());
        charge.send("//shop/Charge", "pay");
        signIn(ADMIN);
        browser.enter("#search input", order.handle().toString());
        browser.shows("request", "reply", "pay");
        String link = (String) browser.evaluate("location.href");
        order.end();
        charge.end();

        browser.click("Catalog");
        browser.open(URI.create(link));

        browser.shows("no longer stored", "pay", "Disconnected inbound");
        assertThat(
                        browser.evaluate(
                                "[...new Set([...document.querySelectorAll('.step')].map(step => step.dataset.from + ' ' + step.dataset.to))].sort()"))
                .isEqualTo(List.of(
                        "//shop/Inventory //shop/Orders",
                        "//shop/Orders //shop/Inventory",
                        "//shop/Orders //shop/Payments"));
        browser.atPhoneWidth(() -> {
            browser.finds("document.querySelector('.diagram').getBoundingClientRect().right < innerWidth", true);
            browser.screenshot("group-ended-phone");
        });
    }

    @Test
    void aFrozenBrokerIsAnnouncedAndThePageCatchesUpWithoutLosingTheFocus() throws IOException {
        signIn(ADMIN);
        browser.evaluate("document.querySelector('a[href*=InventoryQueue]').focus()");

        Runnable thaw = shop.freeze();
        try {
            browser.shows("The broker does not answer. What you see is from");
            browser.screenshot("outage");
        } finally {
            thaw.run();
        }
        shop.reserve("one", "two");

        browser.shows("Messages waiting 2");
        browser.finds("document.getElementById('trouble').hidden", true);
        assertThat(browser.evaluate("document.activeElement.href ?? ''").toString())
                .contains("InventoryQueue");
    }

    @Test
    void aDownloadThatFailsSaysSoAndLeavesNoBanner() {
        shop.execute("CREATE QUEUE Brief");
        signIn(ADMIN);
        browser.click("Brief");
        browser.shows("Poison rule", "The queue is empty.");
        shop.execute("DROP QUEUE Brief");

        browser.click("CSV");

        browser.shows("Nothing was downloaded", "Brief");
        assertThat(browser.evaluate("document.getElementById('trouble').hidden"))
                .isEqualTo(true);
        browser.open(URI.create("about:blank"));
        assertThat(browser.errors()).isNotEmpty().allMatch(error -> error.contains("status of 40"));
    }

    @Test
    void aPeerThatIsDownIsOnTheFirstScreenAndEachWaitingMessageOpens() throws IOException {
        try (HangingUpPeer peer = new HangingUpPeer()) {
            Dialog dialog = shop.beginWithBank(peer.port());
            Stream.of("one", "two", "three").forEach(body -> dialog.send("//shop/Reserve", body));
            dialog.end();
            eventually(() -> shop.views().connections().stream()
                    .anyMatch(connection -> connection.failure().isPresent()));
            signIn(ADMIN);

            browser.click("Transmission");

            browser.shows("Connections", "Outgoing", "Failure:", "Transmission queue", "Why it waits:");
            browser.fits("transmission-outage");
            browser.clickOn("[aria-label='Transmission queue'] tbody:nth-of-type(3) button");
            browser.shows("Sequence 2", "Body three");
            assertThat(admin.rows("transmission?size=3&handle=" + dialog.handle()))
                    .hasSize(3);
        }
    }

    @Test
    void dialogsAreCountedByStateAndFiltered() throws IOException {
        Dialog ended = shop.reserve("done");
        ended.end();
        shop.reserve("open");
        signIn(READ_ONLY);

        browser.click("Dialogs");
        browser.shows(
                "Conversing 2",
                "Disconnected inbound 1",
                ended.conversationId().toString().substring(28));
        browser.fits("dialogs");
        browser.clickOn("a[data-key=CONVERSING]");
        browser.finds("document.querySelectorAll('tbody').length", 2L);
        browser.enter("[name=farService]", "//shop/Orders");

        browser.finds(
                "[...document.querySelectorAll('[data-title=Service], [data-title=State]')].map(cell => cell.innerText)",
                List.of("//shop/Inventory", "Conversing"));
    }

    @Test
    void theCatalogShowsPoisonRulesAndLinksToEveryQueue() throws IOException {
        shop.execute(
                "CREATE QUEUE [Zürich_注文] WITH POISON_MESSAGE_HANDLING (STATUS = ON, ACTION = PARK, MAX_ATTEMPTS = 3, BACKOFF = 500)");
        signIn(READ_ONLY);
        browser.click("Zürich_注文");
        browser.shows("Poison rule: Parks the group after 3 attempts, pauses from 500 ms.");

        browser.click("Catalog");
        browser.shows("PaymentQueue", "Parks the group after 1 attempt", "Certificates");
        browser.fits("catalog");
        browser.click("ServiceBrokerQueue");

        browser.shows("ServiceBrokerQueue Enabled", "Disables the queue after 5 attempts", "The queue is empty.");
    }

    @Test
    void topicsListTheirSubscriptionsAndWhatWaitsInEach() throws IOException {
        shop.subscribe("Prices", "durable:web:cache", "region = '" + MARKUP + "'", "up", "down");
        shop.subscribe("Prices", "durable:bi:audit", "");
        signIn(ADMIN);

        browser.click("Topics");

        browser.shows("Prices 2 2", "durable:bi:audit Yes No No 0", "durable:web:cache Yes No No 2", MARKUP);
        browser.fits("topics");
        browser.click("durable:web:cache");
        browser.click("Open");
        browser.shows("Body down");
    }

    @Test
    void anAdminRollsAHolderBackAndForcesAndForgetsABranch() throws Exception {
        Dialog held = shop.reserve();
        UUID handle = shop.reserve().handle();
        shop.session.begin();
        held.send("//shop/Reserve", "never");
        signIn(ADMIN);
        browser.click("Readers");
        browser.click("Roll back");
        browser.shows("its listener is interrupted");
        browser.click("Roll back");
        browser.shows("No group is locked.");

        XABrokerSession session = new XASession(shop.broker.connect());
        Xid xid = new RepairsApiTest.Branch(7);
        session.xaResource().start(xid, XAResource.TMNOFLAGS);
        session.resume(handle).send("//shop/Reserve", "in doubt");
        session.xaResource().end(xid, XAResource.TMSUCCESS);
        session.xaResource().prepare(xid);
        browser.click("Findings");
        browser.click("Commit");
        browser.shows("commits without its transaction manager");
        browser.click("Commit");
        browser.shows("Forced commit");
        browser.click("Forget");
        browser.shows("can then no longer learn");
        browser.click("Forget");

        eventually(() -> shop.views().branches().isEmpty());
        assertThat(shop.bodiesIn("InventoryQueue")).containsExactly("in doubt");
    }

    @Test
    void moreFailuresThanASampleAreSaidToBeSoAndCanBeCountedAndReplayed() {
        shop.failMail("Down");
        shop.session.begin();
        IntStream.rangeClosed(0, Views.FAILURE_SAMPLE)
                .forEach(i -> shop.session.post("DLQ", OutgoingMessage.of("DEFAULT")));
        shop.session.commit();
        signIn(ADMIN);
        browser.click("Failures");

        browser.click("Count all");

        browser.shows("More have failed than are counted here", "All failures", "5,001 0 0");
        browser.click("Close");
        browser.click("Replay all…");
        browser.enter("dialog [name=where]", "JMS_SSB_DeadService = '//shop/Mail'");
        browser.shows("Would replay 1 of 1 message.");
        browser.click("Replay them");
        browser.shows("Replayed 1 of 1 message.");
        assertThat(shop.bodiesIn("MailQueue")).containsExactly("Down");
    }
}
