package dev.parley.admin.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerException;
import dev.parley.Dialog;
import dev.parley.XABrokerSession;
import dev.parley.runtime.session.XASession;
import dev.parley.testing.broker.ManualExamples;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RepairsApiTest extends ApiTest {

    record Branch(int getFormatId) implements Xid {
        @Override
        public byte[] getGlobalTransactionId() {
            return new byte[] {1};
        }

        @Override
        public byte[] getBranchQualifier() {
            return new byte[] {2};
        }
    }

    @Test
    void theManualsRequestsEnableAQueueAndTheLogSaysWhoAsked() throws IOException {
        shop.execute("ALTER QUEUE OrderQueue WITH STATUS = OFF");
        assertThat(reader.get("/health").json()).containsEntry("status", "DEGRADED");
        assertThat(reader.rows("findings")).extracting("kind").containsExactly("QUEUE_DISABLED");

        Pattern.compile("localhost:8484(/[^\\s']*)'?(?:.*-d '(.*)')?")
                .matcher(ManualExamples.blocks("reference/http-api.md", "sh")
                        .get(0)
                        .replace("\\\n", ""))
                .results()
                .forEach(curl -> (curl.group(2) == null
                                ? admin.get(curl.group(1))
                                : admin.send("POST", curl.group(1), curl.group(2), "Content-Type: application/json"))
                        .success());

        assertThat(reader.get("/health").json()).containsEntry("status", "UP");
        assertThat(shop.log)
                .contains(
                        "The admin token asks for POST \"/api/v1/repairs/enable-queue\" from 127.0.0.1 with {\"queue\":\"OrderQueue\"}.");
    }

    @Test
    void aPoisonMessageIsSkippedOrEndsItsDialogAndIsThenDiscarded() {
        UUID skipped = shop.park(UUID.randomUUID(), "one");
        UUID ended = shop.park(UUID.randomUUID(), "two");

        Object kept = admin.repair("skip", "{'group': '" + skipped + "', 'message': '" + shop.poisonOf(skipped) + "'}")
                .json()
                .get("skipped");
        admin.repair(
                        "end-parked",
                        "{'group': '" + ended + "', 'message': '" + shop.poisonOf(ended)
                                + "', 'code': 7, 'description': 'No'}")
                .success();
        admin.repair("discard-skipped", "{'id': '" + kept + "'}").success();

        assertThat(admin.rows("skipped-messages")).extracting("body.text").containsExactly("two");
        // The sweeper may have the group's lock just now, as it looks at the far side of the dialog that was ended.
        assertThat(shop.session
                        .receive("OrderQueue")
                        .waitUpTo(Duration.ofSeconds(30))
                        .first()
                        .orElseThrow()
                        .error()
                        .orElseThrow()
                        .code())
                .isEqualTo(7);
        admin.repair("discard-skipped", "{'id': '" + kept + "'}").assertRefused(404, "no such skipped message");
        admin.repair("retry", "{'group': '" + ended + "'}").assertRefused(400, ended.toString());
    }

    @Test
    void aBulkEndOnlyCountsUnlessToldOtherwiseAndReportsItsProgress() {
        shop.reserve();
        shop.reserve();
        String chosen = "'state': 'STARTED_OUTBOUND', 'service': '//shop/Orders'";

        assertThat(admin.repair("end-dialogs", "{" + chosen + "}").json())
                .containsEntry("ended", 2L)
                .containsEntry("dryRun", true);
        assertThat(admin.repair("end-dialogs", "{" + chosen + ", 'olderThanSeconds': 3600}")
                        .json())
                .containsEntry("ended", 0L);
        assertThat(shop.views().endpoints().stream()).hasSize(2);

        String lines = admin.repair("end-dialogs", "{" + chosen + ", 'dryRun': false}", "Accept: application/x-ndjson")
                .success();

        String counts = "{\"dryRun\":false,\"examined\":2,\"ended\":2,\"discarded\":0,\"spared\":0,\"locked\":0";
        assertThat(lines).containsSubsequence(counts + "}\n", counts + ",\"done\":true}\n");
        assertThat(shop.views().endpoints().stream()).isEmpty();
    }

    @Test
    void aRequestThatIsUnclearEndsNothing() {
        shop.reserve();
        String start = "{'state': 'STARTED_OUTBOUND', 'dryRun': false, ";

        admin.repair("end-dialogs", start + "'service': ''}").assertRefused(400, "blank");
        admin.repair("end-dialogs", start + "'service': null}").assertRefused(400, "null");
        admin.repair("end-dialogs", start + "'services': 'x'}").assertRefused(400, "unknown");
        admin.repair("end-dialogs", start + "'dryRun': true}").assertRefused(400, "Duplicate");
        admin.repair("end-dialogs", start + "'cleanup': true, 'code': 1}").assertRefused(400, "cleanup");
        admin.repair("end-dialogs", start).assertRefused(400, "cannot be read");
        admin.repair("end-dialogs?service=x", start + "'cleanup': true}").assertRefused(400, "in the body");

        assertThat(shop.views().endpoints().stream()).hasSize(1);
    }

    @Test
    void aLockHolderIsRolledBack() {
        Dialog dialog = shop.reserve();
        shop.session.begin();
        dialog.send("//shop/Reserve", "never");
        assertThat(reader.rows("lock-holders"))
                .extracting("groups")
                .contains(List.of(dialog.groupId().toString()));

        admin.repair("unlock", "{'group': '" + dialog.groupId() + "'}").success();

        assertThatThrownBy(shop.session::commit).isInstanceOf(BrokerException.class);
        assertThat(admin.rows("messages?queue=InventoryQueue")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"commit, FORCED_COMMIT, 1", "rollback, FORCED_ROLLBACK, 0"})
    void aPreparedBranchIsForcedAndForgotten(String outcome, String state, int messages) throws Exception {
        UUID handle = shop.reserve().handle();
        XABrokerSession session = new XASession(shop.broker.connect());
        Xid xid = new Branch(7);
        session.xaResource().start(xid, XAResource.TMNOFLAGS);
        session.resume(handle).send("//shop/Reserve", "in doubt");
        session.xaResource().end(xid, XAResource.TMSUCCESS);
        session.xaResource().prepare(xid);
        String branch = "{'branch': '" + reader.rows("branches").get(0).get("branch") + "'";

        admin.repair("force-branch", branch + ", 'outcome': '" + outcome + "'}").success();

        assertThat(admin.rows("messages?queue=InventoryQueue")).hasSize(messages);
        assertThat(reader.rows("branches")).extracting("state").containsExactly(state);
        admin.repair("forget-branch", branch + "}").success();
        assertThat(reader.rows("branches")).isEmpty();
    }

    @Test
    void messagesAreDestroyedOnlyWithTheConfirmationOfADryRun() {
        shop.postMail("one", "two");

        Map<String, Object> counted =
                admin.repair("purge", "{'queue': 'MailQueue'}").json();
        for (String name : List.of("purge", "discard")) {
            admin.repair(name, "{'queue': 'MailQueue', 'dryRun': false}").assertRefused(400, "needs a 'confirmation'");
        }
        admin.repair("purge", "{'queue': 'MailQueue', 'dryRun': false, 'confirmation': 'yes'}")
                .assertRefused(400, "is no confirmation");
        assertThat(shop.bodiesIn("MailQueue")).hasSize(2);
        admin.repair(
                        "purge",
                        "{'queue': 'MailQueue', 'dryRun': false, 'confirmation': '" + counted.get("confirmation")
                                + "'}")
                .success();

        assertThat(counted).containsEntry("dryRun", true).containsEntry("changed", 2L);
        assertThat(shop.bodiesIn("MailQueue")).isEmpty();
        assertThat(reader.rows("repair-log"))
                .singleElement()
                .satisfies(act -> assertThat(act)
                        .containsEntry("operator", "the admin token from 127.0.0.1")
                        .containsEntry("count", 2L)
                        .doesNotContainKey("act"));
    }

    @Test
    void onlyAnAdminsResendMayBeLargeAndItsBodyIsNotLogged() {
        shop.failMail("wrong");
        String start = "{'id': '"
                + shop.views().failedMessages().findFirst().orElseThrow().id() + "'";
        String encoded =
                Base64.getEncoder().encodeToString("right ".repeat(4_000).getBytes(UTF_8));
        String request = start + ", 'body': '" + encoded + "'}";

        reader.repair("resend", request).assertRefused(413, "more than 16384 bytes");
        new RawHttpClient(shop, null).repair("resend", request).assertRefused(413, "more than 16384 bytes");
        admin.repair("resend", start + ", 'body': '" + "A".repeat(HttpPort.LARGEST_UPLOAD) + "'}")
                .assertRefused(413, "more than 16777216 bytes");
        admin.repair("resend", start + "}").assertRefused(400, "'body' is missing");
        admin.repair("resend", start + ", 'body': 'not Base64'}").assertRefused(400, "is not Base64");
        admin.repair("resend", request).success();

        assertThat(shop.bodiesIn("MailQueue")).containsExactly("right ".repeat(4_000));
        assertThat(shop.log).noneMatch(line -> line.contains(encoded.substring(0, 20)));
    }
}
