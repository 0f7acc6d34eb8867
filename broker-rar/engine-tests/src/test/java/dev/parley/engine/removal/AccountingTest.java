package dev.parley.engine.removal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.DialogState;
import dev.parley.MessageKind;
import dev.parley.OutgoingMessage;
import dev.parley.ReceivedMessage;
import dev.parley.admin.BulkEnd;
import dev.parley.admin.MessageInfo;
import dev.parley.admin.SetAsideReason;
import dev.parley.admin.SkippedMessage;
import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.model.Removal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccountingTest extends RemovalTest {

    @Test
    void aPoisonActionKeepsTheMessagesBehindInOrderWithTheirCause() {
        poisonAction("END_DIALOG");
        Dialog client = client("poison", "b", "c");

        listen(Map.of(), delivery -> {
            throw new IllegalStateException("outer", new SQLException("no such column"));
        });

        await().until(() -> skipped().size() == 3);
        assertThat(views().skippedMessages().stream())
                .extracting(
                        SkippedMessage::text,
                        SkippedMessage::reason,
                        SkippedMessage::failures,
                        SkippedMessage::rootCause)
                .containsExactly(
                        tuple("poison", SetAsideReason.POISON, 1, "java.sql.SQLException: no such column"),
                        tuple("b", SetAsideReason.UNREAD, 0, "java.sql.SQLException: no such column"),
                        tuple("c", SetAsideReason.UNREAD, 0, "java.sql.SQLException: no such column"));
        assertThat(receiveSoon("ClientQueue")).containsExactly("ERROR -40010");
        client.end();
        awaitNoEndpoints();
        assertThat(removals()).isEqualTo(Map.of(Removal.SET_ASIDE, 3L));
    }

    @Test
    void deadLettersComeInOrderAndSayWhereTheyAreFrom() {
        execute("CREATE QUEUE DLQ; CREATE SERVICE DLQ ON QUEUE DLQ ([DEFAULT])");
        poisonAction("DEAD_LETTER");
        Dialog client = client();
        client.send(OutgoingMessage.of("Request", "poison").withHeader("tenant", 7));
        send(client, "b", "c");

        failOnce();

        ReceivedMessage first = next("DLQ");
        assertThat(List.of(first.text(), next("DLQ").text(), next("DLQ").text()))
                .containsExactly("poison", "b", "c");
        assertThat(first.type()).isEqualTo("Request");
        assertThat(first.headers())
                .containsEntry("tenant", 7)
                .containsEntry("JMS_SSB_DeadService", "Server")
                .containsEntry("JMS_SSB_DeadFarService", "Client")
                .containsEntry(
                        "JMS_SSB_DeadConversation", client.conversationId().toString())
                .containsEntry("JMS_SSB_DeadAt", now().toEpochMilli())
                .containsEntry("JMS_SSB_DeadAttempts", 1)
                .containsEntry("JMS_SSB_DeadReason", "POISON");
    }

    @Test
    void aLongBacklogIsSetAsideInBatchesOverARestart() {
        poisonAction("END_DIALOG");
        String[] texts = numbers(1_200);
        session.begin();
        client(texts);
        session.commit();

        failOnce();
        restart();

        await().until(() -> removals().equals(Map.of(Removal.SET_ASIDE, 1_200L)));
        assertThat(skipped()).containsExactlyInAnyOrder(texts);
        assertThat(views().queue("ServerQueue").stream()).isEmpty();
    }

    @Test
    void aSendThatOverlapsThePoisonActionIsKeptToo() throws Exception {
        poisonAction("END_DIALOG");
        Dialog client = client("poison");
        BrokerSession sender = holdingElsewhere(client);

        failOnce();
        await().until(() -> skipped().size() == 1);
        broker.engine().sweeper().finish();
        send(sender.resume(client.handle()), "late");
        sender.commit();

        await().until(() -> skipped().equals(List.of("poison", "late")));
        client.end();
        awaitNoEndpoints();
    }

    @Test
    void whatASideHadSentStillGoesOutAfterThePoisonAction() {
        poisonAction("END_DIALOG");
        Dialog client = client();
        Dialog server = server(client);
        execute("ALTER QUEUE ClientQueue WITH STATUS = OFF");
        send(server, "receipt");
        send(client, "poison");

        failOnce();
        await().until(() -> skipped().size() == 1);
        execute("ALTER QUEUE ClientQueue WITH STATUS = ON");

        await().until(() -> views().queue("ClientQueue").stream().count() == 2);
        assertThat(receiveSoon("ClientQueue")).containsExactly("ERROR -40010", "receipt");
    }

    @ParameterizedTest
    @ValueSource(strings = {"listener", "together", "later", "unseen"})
    void endingADialogThatHasExpiredKeepsWhatArrivedInTime(String how) {
        Dialog client = talk(session).lifetime(Duration.ofHours(1)).begin();
        Dialog server = server(client);
        send(client, "a", "b");
        advance(Duration.ofHours(1));
        broker.engine().sweeper().finish();

        switch (how) {
            case "listener" ->
                listen(
                        Map.of(),
                        delivery -> delivery.messages()
                                .forEach(message -> message.dialog().end()));
            case "together" -> {
                session.begin();
                next("ServerQueue").dialog().end();
                session.commit();
            }
            case "later" -> next("ServerQueue").dialog().end();
            default -> server.end();
        }

        await().until(() -> skipped().equals(List.of("a", "b")));
        assertThat(views().skippedMessages().stream())
                .allMatch(kept -> kept.rootCause().startsWith("Error -8489"));
        client.end();
        awaitNoEndpoints();
    }

    @Test
    void messagesThatTheTargetRefusesAreKeptThoughTheirSenderHasGone() {
        session.begin();
        send(session.dialog().from("Server").to("Client").on("Talk").begin(), "a", "b")
                .end();
        session.commit();

        assertThat(views().skippedMessages().stream())
                .extracting(SkippedMessage::text, SkippedMessage::reason, SkippedMessage::service)
                .containsExactly(
                        tuple("a", SetAsideReason.UNDELIVERED, "Client"),
                        tuple("b", SetAsideReason.UNDELIVERED, "Client"));
        awaitNoEndpoints();
    }

    @Test
    void whatWaitsInTransmissionWhenItsDialogExpiresIsKept() {
        String[] texts = numbers(600);
        session.begin();
        send(
                        session.dialog()
                                .from("Client")
                                .to("Nobody")
                                .on("Talk")
                                .lifetime(Duration.ofHours(1))
                                .begin(),
                        texts)
                .end();
        session.commit();

        advance(Duration.ofHours(1));

        awaitNoEndpoints();
        assertThat(skipped()).containsExactly(texts);
        assertThat(removals()).isEqualTo(Map.of(Removal.SET_ASIDE, 600L));
    }

    @Test
    void anApplicationsOwnEndDestroysAndCounts() throws Exception {
        Dialog client = client();
        Dialog server = server(client);
        send(client, "unread", "unread");
        BrokerSession sender = holdingElsewhere(client);

        server.end();
        send(sender.resume(client.handle()), "overlapping");
        sender.commit();
        client.end();

        awaitNoEndpoints();
        await().until(() -> removals().equals(Map.of(Removal.ENDED, 3L)));
        assertThat(skipped()).isEmpty();
    }

    @Test
    void anApplicationsErrorSetsNothingAside() {
        Dialog client = client();
        Dialog server = server(client);
        send(client, "withdrawn").endWithError(50_001, "Never mind");

        server.end();

        assertThat(removals()).isEqualTo(Map.of(Removal.ENDED, 1L));
    }

    @Test
    void whatAListenerIsNotShownAfterItsEndIsCounted() {
        client("a", "b", "c");

        listen(
                Map.of(),
                delivery ->
                        delivery.messages().forEach(message -> message.dialog().end()));

        await().until(() -> removals().equals(Map.of(Removal.ENDED, 2L)));
    }

    @Test
    void aDropAndADiscardAreCountedAndTheCountsOutlastARestart() {
        poisonAction("END_DIALOG");
        client("poison");
        failOnce();
        await().until(() -> skipped().size() == 1);
        client("a", "b");

        execute("DROP SERVICE Server");
        broker.engine()
                .repairs()
                .discardSkipped(views().skippedMessages().page(1).rows().get(0).id());
        restart();

        await().until(() ->
                removals().equals(Map.of(Removal.SET_ASIDE, 1L, Removal.DROPPED, 2L, Removal.OPERATOR, 1L)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBulkEndSparesWhatIsInTransmissionUnlessToldAndThenSaysHowMuchGoes(boolean cleanup) {
        send(session.dialog().from("Client").to("Nobody").on("Talk").begin(), "a", "b");
        BulkEnd all = broker.engine().repairs().endDialogs(Set.of(DialogState.CONVERSING));
        BulkEnd bulk = cleanup ? all.withCleanup() : all.withError(1, "Too old");

        await().until(() -> bulk.run(progress -> {}).spared() == 1);
        assertThat(views().transmissionQueue().stream())
                .extracting(MessageInfo::text)
                .containsExactly("a", "b");
        assertThat(bulk.discardingMessages().dryRun(progress -> {}).discarded()).isEqualTo(2);

        await().until(() -> bulk.discardingMessages().run(progress -> {}).discarded() == 2);
        assertThat(views().transmissionQueue().stream())
                .noneMatch(message -> message.kind() == MessageKind.APPLICATION);
        assertThat(removals()).isEqualTo(Map.of(Removal.OPERATOR, 2L));
    }

    @Test
    void aRestoredCopyGivesNothingToAReceiveUntilAnOperatorChooses() {
        Dialog client = client();
        Dialog server = server(client);
        send(client, "a");
        edit(Draft::restored);

        assertRefused(9617, () -> receive("ServerQueue")).hasMessageContaining("restored copy");
        assertRefused(
                9617,
                () -> session.receive("ServerQueue").onDialog(server.handle()).messages());
        assertRefused(9617, () -> session.nextGroup("ServerQueue"));

        execute("ALTER DATABASE CURRENT SET ENABLE_BROKER");
        assertThat(receiveSoon("ServerQueue")).containsExactly("a");
    }

    private void poisonAction(String action) {
        execute("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (MAX_ATTEMPTS = 1, ACTION = " + action + ")");
    }

    private static String[] numbers(int count) {
        return IntStream.range(0, count).mapToObj(String::valueOf).toArray(String[]::new);
    }
}
