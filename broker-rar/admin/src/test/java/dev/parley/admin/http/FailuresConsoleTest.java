package dev.parley.admin.http;

import static dev.parley.admin.http.ServedShop.ADMIN;
import static dev.parley.admin.http.ServedShop.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.Dialog;
import dev.parley.OutgoingMessage;
import dev.parley.admin.FailedMessage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The console's repairs of messages, in a real browser. */
class FailuresConsoleTest extends BrowserTest {

    private static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";

    @Test
    void oneCauseIsReplayedAndAnotherIsDiscardedAndTheLogSaysByWhom() throws IOException {
        shop.failMail("Mailbox 1 is full", "No host " + MARKUP, "Mailbox 2 is full", "Mailbox 3 is full");
        shop.park(UUID.randomUUID(), "expired");
        signIn(ADMIN);
        browser.click("Failures");
        browser.shows("MailQueue", "3 0 0", "Mailbox # is full");
        browser.shows("No host " + MARKUP);
        browser.fits("failures");

        browser.clickIn("is full", "Replay…");
        browser.shows("Would replay 3 of 3 messages.");
        assertThat(shop.bodiesIn("MailQueue")).isEmpty();
        browser.click("Replay them");
        browser.shows("Replayed 3 of 3 messages.");
        browser.click("Close");
        assertThat(shop.bodiesIn("MailQueue"))
                .containsExactlyInAnyOrder("Mailbox 1 is full", "Mailbox 2 is full", "Mailbox 3 is full");

        browser.clickIn("No host", "Discard…");
        browser.shows("Would destroy 1 of 1 message.");
        browser.click("Destroy them");
        browser.shows("Destroyed 1 of 1 message.");
        browser.click("Close");

        browser.shows("Repair log", "Ada, with the admin token from 127.0.0.1", "1", "Ada, with", "3");
        assertThat(shop.views().failedMessages())
                .extracting(FailedMessage::place)
                .containsExactly(FailedMessage.Place.PARKED);
    }

    @Test
    void aReplayRetriesParkedGroupsAndOffersOneWayForADialogThatIsOver() throws IOException {
        UUID ended = shop.park(UUID.randomUUID(), "order 1");
        shop.broker.engine().repairs().endDialog(ended, shop.poisonOf(ended), 7, "No");
        shop.park(UUID.randomUUID(), "order 2");
        signIn(ADMIN);
        browser.click("Failures");

        browser.clickIn("was declined", "Replay…");
        browser.shows(
                "Would replay 0 of 1 message.",
                "1 would be left: the dialog is over.",
                "Would retry 1 of 1 parked group.");
        browser.fits("replay");
        browser.clickOn("[name=oneWay]");
        browser.shows("Would replay 1 of 1 message.", "Would retry 1 of 1");
        browser.click("Replay them");

        browser.shows("Nothing has failed.", "Replayed 1 of 1 message.", "Retried 1 of 1 parked group.");
        assertThat(shop.bodiesIn("PaymentQueue")).containsExactly("order 2", "order 1");
    }

    @Test
    void aLargeBodyIsReadWholeSavedAndCorrected() throws IOException {
        String body = "Bad address\r\n" + "é ".repeat(17_000) + "the end";
        shop.failMail(
                OutgoingMessage.of("DEFAULT", body).withHeader("traceparent", "00-" + TRACE + "-00f067aa0ba902b7-01"));
        UUID id = shop.views().failedMessages().findFirst().orElseThrow().id();
        signIn(ADMIN);
        browser.click("Failures");
        browser.click("Messages");
        browser.shows("Failures of MailQueue", "Replay…", "Dead letter //shop/Mail");
        browser.fits("failure");

        browser.click("Open");
        browser.shows("Size 51,020 bytes", "The start of the body");
        browser.fits("message");
        assertThat(browser.evaluate("document.querySelector('a.trace-id').href"))
                .isEqualTo("http://localhost:16686/trace/" + TRACE);
        browser.click("Show all");
        browser.shows("the end");
        browser.click("Hex");
        browser.shows("in hexadecimal 42616420 61646472");
        browser.click("Download");
        Path saved = browser.downloads.resolve("parley-" + id + ".txt");
        eventually(() -> Files.exists(saved) && Files.readString(saved).equals(body));

        browser.click("Correct and resend…");
        browser.finds("document.querySelector('textarea').value.endsWith('the end')", true);
        browser.type("textarea", "Good address\né");
        browser.fits("resend");
        browser.click("Send");

        browser.shows("No failed message has this cause.");
        assertThat(shop.bodiesIn("MailQueue")).containsExactly("Good address\r\né");
        browser.click("Failures");
        browser.shows("Skipped messages", "51,020 Corrected");
        browser.click("Discard");
        browser.shows("deleted for good");
        browser.click("Discard");
        eventually(() -> shop.views().skippedMessages().stream().findAny().isEmpty());
    }

    @Test
    void aPoisonMessageIsCorrectedInItsQueueFromAFile() throws IOException {
        UUID poison = shop.poisonOf(shop.park(UUID.randomUUID(), "wrong"));
        String corrected = "right ".repeat(10_000);
        signIn(ADMIN);
        browser.enter("#search input", poison.toString());
        browser.shows("Search", "Body wrong");
        browser.click("Queues");
        browser.click("PaymentQueue");
        browser.click("Open");

        browser.click("Correct and resend…");
        browser.upload("[name=file]", Files.writeString(directory.resolve("corrected.txt"), corrected));
        browser.click("Send");

        browser.shows("//shop/Charge 0 Ready");
        assertThat(shop.bodiesIn("PaymentQueue")).containsExactly(corrected);
    }

    @Test
    void aReminderIsDrawnFromItsServiceToItself() {
        Dialog order = shop.reserve("request");
        shop.session.reminders(order.groupId()).set("deadline", Duration.ofHours(1));
        signIn(ADMIN);

        browser.enter("#search input", order.groupId().toString());

        browser.finds(
                "[...document.querySelectorAll('.step')].map(step => step.dataset.from + '>' + step.dataset.to).join()",
                "//shop/Orders>//shop/Inventory,//shop/Orders>//shop/Orders");
        assertThat(browser.evaluate("document.querySelectorAll('.party').length"))
                .isEqualTo(2L);
    }

    @Test
    void aQueueIsMovedBySelectorAndPurgedOfNoMoreThanWasCounted() {
        shop.execute("CREATE QUEUE Archive; CREATE SERVICE Archive ON QUEUE Archive ([DEFAULT])");
        shop.session.post("//shop/Mail", OutgoingMessage.of("DEFAULT", "north").withHeader("region", "north"));
        shop.postMail("south");
        shop.begin("//shop/Mail", UUID.randomUUID()).send("//shop/Reserve", "open");
        signIn(ADMIN);
        browser.click("MailQueue");

        browser.click("Move…");
        browser.type("[name=where]", "region = 'north'");
        browser.enter("[name=to]", "Archive");
        browser.shows("Would move 1 of 1 message.");
        browser.click("Move them");
        browser.shows("Moved 1 of 1 message.");
        browser.click("Close");
        browser.click("Purge…");
        browser.shows("Would destroy 1 of 2 messages.", "1 would be left: the dialog is in use");
        shop.postMail("late");
        browser.click("Destroy them");

        browser.shows("Destroyed 1 of 2 messages.", "1 left: the dialog is in use");
        assertThat(shop.bodiesIn("Archive")).containsExactly("north");
        assertThat(shop.bodiesIn("MailQueue")).containsExactly("open", "late");
    }
}
