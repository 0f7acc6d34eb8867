package dev.parley.engine.removal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.DialogState;
import dev.parley.admin.BulkEnd;
import dev.parley.admin.ParkedGroup;
import dev.parley.engine.model.Removal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A side that is ended for its application, while the far side has yet to hear of it. */
class LateMessageTest extends RemovalTest {

    @Test
    void droppingTheServiceOfASideThatAPoisonActionHasEndedSendsNoSecondError() throws Exception {
        execute("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (MAX_ATTEMPTS = 1, ACTION = END_DIALOG)");
        Dialog client = client("poison");
        BrokerSession sender = holdingElsewhere(client);
        failOnce();
        await().until(() -> skipped().size() == 1);

        execute("DROP SERVICE Server");
        broker.engine().sweeper().finish();
        sender.commit();

        assertThat(receiveSoon("ClientQueue")).containsExactly("ERROR -40010");
        client.end();
        awaitNoEndpoints();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBulkEndPassesOverADialogWhoseFarSideIsSending(boolean cleanup) throws Exception {
        Dialog client = client();
        server(client);
        BrokerSession sender = holdingElsewhere(client);
        send(sender.resume(client.handle()), "late");

        BulkEnd.Progress result = (cleanup ? servers().withCleanup() : servers()).run(progress -> {});
        sender.commit();

        assertThat(result.locked()).isEqualTo(1);
        assertThat(receiveSoon("ServerQueue")).containsExactly("late");
    }

    @Test
    void whatIsSentBeforeTheNewsOfABulkEndArrivesIsKept() {
        Dialog client = client();
        server(client);
        execute("ALTER QUEUE ClientQueue WITH STATUS = OFF");
        await().until(() -> servers().run(progress -> {}).ended() == 1);

        send(client, "late");
        execute("ALTER QUEUE ClientQueue WITH STATUS = ON");

        await().until(() -> skipped().equals(List.of("late")));
        assertThat(receiveSoon("ClientQueue")).containsExactly("END_DIALOG");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBulkEndThatDiscardsKeepsWhatComesAfterItsCount(boolean withError) {
        Dialog client = client();
        server(client);
        send(client, "told");
        execute("ALTER QUEUE ClientQueue WITH STATUS = OFF");
        BulkEnd bulk = (withError ? servers().withError(1, "Too old") : servers()).discardingMessages();
        await().until(() -> bulk.run(progress -> {}).discarded() == 1);

        send(client, "late");
        execute("ALTER QUEUE ClientQueue WITH STATUS = ON");

        assertThat(receiveSoon("ClientQueue")).containsExactly(withError ? "ERROR 1" : "END_DIALOG");
        client.end();
        awaitNoEndpoints();
        assertThat(removals()).isEqualTo(Map.of(Removal.OPERATOR, 1L, Removal.SET_ASIDE, 1L));
        assertThat(skipped()).containsExactly("late");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBulkEndThatDiscardsNeitherCountsNorDestroysWhatADisabledQueueHoldsUp(boolean withError) {
        Dialog client = client();
        server(client);
        execute("ALTER QUEUE ServerQueue WITH STATUS = OFF");
        send(client, "a", "b");
        BulkEnd bulk = (withError ? servers().withError(1, "Too old") : servers()).discardingMessages();

        assertThat(bulk.dryRun(progress -> {}).discarded()).isZero();
        await().until(() -> bulk.run(progress -> {}).ended() == 1);
        client.end();

        awaitNoEndpoints();
        assertThat(skipped()).containsExactly("a", "b");
    }

    @Test
    void aBulkCleanupRemovesASideThatABulkEndHasLeftWaitingToSend() {
        send(session.dialog().from("Client").to("Nobody").on("Talk").begin(), "a");
        BulkEnd plain = bulk(DialogState.CONVERSING).discardingMessages();
        await().until(() -> plain.run(progress -> {}).ended() == 1);
        BulkEnd cleanup = bulk(DialogState.DISCONNECTED_OUTBOUND).withCleanup();

        await().until(() -> cleanup.run(progress -> {}).spared() == 1);
        await().until(() -> cleanup.discardingMessages().run(progress -> {}).discarded() == 1);

        awaitNoEndpoints();
        assertThat(removals()).isEqualTo(Map.of(Removal.OPERATOR, 1L));
    }

    @Test
    void aSendThatOverlapsADropCountsAsDropped() throws Exception {
        Dialog client = client("waiting");
        BrokerSession sender = holdingElsewhere(client);
        send(sender.resume(client.handle()), "late");

        execute("DROP SERVICE Server");
        await().until(() -> removals().equals(Map.of(Removal.DROPPED, 1L)));
        sender.commit();

        assertThat(receiveSoon("ClientQueue")).containsExactly("ERROR -8470");
        client.end();
        awaitNoEndpoints();
        assertThat(removals()).isEqualTo(Map.of(Removal.DROPPED, 2L));
    }

    @Test
    void whatIsSentBeforeTheNewsOfADropArrivesCountsAsDropped() {
        Dialog client = client("waiting");
        execute("ALTER QUEUE ClientQueue WITH STATUS = OFF; DROP SERVICE Server");
        await().until(() -> removals().equals(Map.of(Removal.DROPPED, 1L)));

        send(client, "late");
        execute("ALTER QUEUE ClientQueue WITH STATUS = ON");

        assertThat(receiveSoon("ClientQueue")).containsExactly("ERROR -8470");
        client.end();
        awaitNoEndpoints();
        assertThat(removals()).isEqualTo(Map.of(Removal.DROPPED, 2L));
    }

    @Test
    void aBulkEndWithAnErrorSparesADialogWhoseFarSideHasUnreadMessages() {
        client("a", "b", "c");
        BulkEnd failing = broker.engine()
                .repairs()
                .endDialogs(Set.of(DialogState.CONVERSING))
                .ofService("Client")
                .withError(1, "Too old");

        await().until(() -> failing.run(progress -> {}).spared() == 1);

        assertThat(receiveSoon("ServerQueue")).containsExactly("a", "b", "c");
    }

    @Test
    void whatAnOperatorsErrorOvertakesIsKeptWhenTheFarSideEnds() {
        client("a", "b", "c");
        BulkEnd failing = bulk(DialogState.CONVERSING)
                .ofService("Client")
                .withError(1, "Too old")
                .discardingMessages();
        assertThat(failing.dryRun(progress -> {}).discarded()).isZero();
        await().until(() -> failing.run(progress -> {}).ended() == 1);

        next("ServerQueue").dialog().end();

        awaitNoEndpoints();
        assertThat(skipped()).containsExactly("a", "b", "c");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void endingAParkedDialogKeepsWhatADisabledQueueHoldsUp(boolean senderEndsFirst) {
        execute("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (MAX_ATTEMPTS = 1, ACTION = PARK)");
        List<String> texts = IntStream.range(0, 300).mapToObj(String::valueOf).toList();
        Dialog client = client(texts.get(0));
        failOnce();
        await().until(() -> views().parkedGroups().stream().count() == 1);
        ParkedGroup parked = views().parkedGroups().stream().findFirst().orElseThrow();
        execute("ALTER QUEUE ServerQueue WITH STATUS = OFF");
        BrokerSession sender = localSession();
        sender.begin();
        Dialog held = send(
                sender.resume(client.handle()), texts.subList(1, texts.size()).toArray(String[]::new));
        if (senderEndsFirst) {
            held.end();
        }
        sender.commit();

        broker.engine().repairs().endDialog(parked.id(), parked.messageId(), 7, "No");
        execute("ALTER QUEUE ServerQueue WITH STATUS = ON");
        if (!senderEndsFirst) {
            client.end();
        }

        awaitNoEndpoints();
        assertThat(skipped()).isEqualTo(texts);
    }

    private BulkEnd servers() {
        return bulk(DialogState.CONVERSING).ofService("Server");
    }

    private BulkEnd bulk(DialogState state) {
        return broker.engine().repairs().endDialogs(Set.of(state));
    }
}
