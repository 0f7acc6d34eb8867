package dev.parley.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.DialogState;
import dev.parley.admin.BulkEnd;
import dev.parley.admin.ParkedGroup;
import dev.parley.admin.SkippedMessage;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A side that is ended for its application, while the far side has yet to hear of it. */
class LateMessageTest extends BrokerTest {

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
        await().until(() -> views().endpoints().page(1).rows().isEmpty());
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

    @Test
    void aBulkEndThatDiscardsCountsWhatADisabledQueueHoldsUp() {
        Dialog client = client();
        server(client);
        execute("ALTER QUEUE ServerQueue WITH STATUS = OFF");
        send(client, "a", "b");

        assertThat(servers().discardingMessages().dryRun(progress -> {}).discarded())
                .isEqualTo(2);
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

        assertThat(failing.discardingMessages().dryRun(progress -> {}).discarded())
                .isEqualTo(3);
        assertThat(receiveSoon("ServerQueue")).containsExactly("a", "b", "c");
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

        await().until(() -> views().endpoints().page(1).rows().isEmpty());
        assertThat(skipped()).isEqualTo(texts);
    }

    private void failOnce() {
        BrokerSession reader = localSession();
        reader.begin();
        assertThat(reader.receive("ServerQueue").waitUpTo(PATIENCE).messages()).hasSize(1);
        reader.rollback();
    }

    private BulkEnd servers() {
        return broker.engine()
                .repairs()
                .endDialogs(Set.of(DialogState.CONVERSING))
                .ofService("Server");
    }

    private List<String> skipped() {
        return views().skippedMessages().stream().map(SkippedMessage::text).toList();
    }
}
