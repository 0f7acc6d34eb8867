package dev.parley.engine.poison;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.parley.Dialog;
import dev.parley.MessageKind;
import dev.parley.OutgoingMessage;
import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.MessageInfo;
import dev.parley.admin.ParkedGroup;
import dev.parley.admin.SkippedMessage;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.catalog.object.PoisonHandling.Action;
import dev.parley.testing.broker.BrokerTest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class QuarantineTest extends BrokerTest {

    private final List<String> handled = new CopyOnWriteArrayList<>();
    private final AtomicBoolean mended = new AtomicBoolean();

    @Test
    void aParkedGroupKeepsItsOrderOverARestartWhileOthersFlowUntilItIsRetried() {
        handle(Action.PARK, 2, 0);
        Dialog client = client("before", "poison");
        serve();
        ParkedGroup parked = awaitParked();
        restart();
        serve();

        send(session.resume(client.handle()), "after");
        client("other");
        await().until(() -> handled.contains("other"));
        assertThat(views().queue("ServerQueue").stream())
                .extracting(MessageInfo::text, MessageInfo::status)
                .contains(tuple("poison", MessageInfo.Status.PARKED), tuple("after", MessageInfo.Status.PARKED));
        assertThat(parked.cause()).contains("IllegalStateException: cannot digest");
        assertThat(parked.sequenceNumber()).isEqualTo(1);

        mended.set(true);
        broker.engine().repairs().retry(parked.id());

        await().until(() -> handled.size() == 4);
        assertThat(handled).containsExactly("before", "other", "poison", "after");
        assertThat(views().parkedGroups().stream()).isEmpty();
        assertRefused(8402, () -> broker.engine().repairs().retry(parked.id())).hasMessageContaining("not parked");
    }

    @Test
    void aSkippedMessageIsKeptBeyondItsDialogUntilItIsDiscarded() {
        handle(Action.PARK, 1, 0);
        Dialog client = client();
        client.send(OutgoingMessage.of("Request", "poison").withHeader("tenant", 7));
        send(client, "after").end();
        serve();

        ParkedGroup parked = awaitParked();
        UUID id = broker.engine().repairs().skip(parked.id(), parked.messageId());

        await().until(() -> views().endpoints().page(1).rows().isEmpty());
        assertThat(handled).containsExactly("after");
        assertThat(views().skippedMessages().stream())
                .extracting(
                        SkippedMessage::id,
                        SkippedMessage::text,
                        SkippedMessage::headers,
                        SkippedMessage::farService,
                        SkippedMessage::failures)
                .containsExactly(tuple(id, "poison", Map.of("tenant", 7), "Client", 1));
        assertThat(broker.engine().repairs().discardSkipped(id)).isTrue();
        assertThat(broker.engine().repairs().discardSkipped(id)).isFalse();
    }

    @Test
    void anOperatorCanEndThePoisonedDialog() {
        handle(Action.PARK, 1, 0);
        client("poison", "after");
        serve();

        ParkedGroup parked = awaitParked();
        broker.engine().repairs().endDialog(parked.id(), parked.messageId(), 77, "given up");

        assertThat(receive("ClientQueue")).containsExactly("ERROR 77");
        assertThat(views().parkedGroups().stream()).isEmpty();
        assertThat(handled).isEmpty();
        assertThat(views().skippedMessages().stream())
                .extracting(SkippedMessage::text)
                .containsExactly("poison", "after");
    }

    @Test
    void aRepairForAMessageThatAnotherOperatorHasSkippedLeavesTheNextOneAlone() {
        handle(Action.PARK, 1, 0);
        client("poison", "poison");
        serve();
        BrokerRepairs repairs = broker.engine().repairs();
        ParkedGroup seenByBoth = awaitParked();
        repairs.skip(seenByBoth.id(), seenByBoth.messageId());
        ParkedGroup next = awaitParked();

        assertRefused(8402, () -> repairs.skip(seenByBoth.id(), seenByBoth.messageId()))
                .hasMessageContaining(next.messageId().toString());
        assertRefused(8402, () -> repairs.endDialog(seenByBoth.id(), seenByBoth.messageId(), 1, "stale"));

        assertThat(awaitParked()).isEqualTo(next);
        assertThat(views().skippedMessages().stream())
                .extracting(SkippedMessage::sequenceNumber)
                .containsExactly(0L);
    }

    @Test
    void aRepairDoesNotTakeANewTimerForTheOneThatParkedItsGroup() {
        handle(Action.PARK, 1, 0);
        Dialog server = server(client());
        server.setTimer(Duration.ZERO);
        await().until(() -> views().queue("ServerQueue").stream().count() == 1);
        session.begin();
        next("ServerQueue");
        session.rollback();
        ParkedGroup parked = awaitParked();

        server.setTimer(Duration.ZERO);
        await().until(() -> views().queue("ServerQueue").stream().anyMatch(timer -> timer.failures() == 0));

        assertRefused(8402, () -> broker.engine().repairs().skip(parked.id(), parked.messageId()))
                .hasMessageContaining("has gone");
        assertThat(views().skippedMessages().stream()).isEmpty();
    }

    @Test
    void endDialogTellsTheSenderAndKeepsTheMessage() {
        handle(Action.END_DIALOG, 3, 0);
        client("poison");

        for (int attempt = 0; attempt < 3; attempt++) {
            session.begin();
            next("ServerQueue");
            session.rollback();
        }

        assertThat(receiveSoon("ClientQueue")).containsExactly("ERROR -40010");
        assertThat(views().skippedMessages().stream())
                .extracting(SkippedMessage::text)
                .containsExactly("poison");
        client("other");
        assertThat(receive("ServerQueue")).containsExactly("other");
    }

    @Test
    void aGivenBackOffHoldsOneGroupFromAPlainReceiveAndDoublesUpToItsLimit() {
        edit(draft -> draft.alterQueue(
                queue(draft, "ServerQueue").with(new PoisonHandling(true, Action.DISABLE_QUEUE, 4, 100, 300))));
        client("poison");

        for (int pause : List.of(100, 200, 300)) {
            session.begin();
            assertThat(next("ServerQueue").text()).isEqualTo("poison");
            session.rollback();
            advance(Duration.ofMillis(pause - 1));
            client("other");
            broker.engine().sweeper().finish();
            assertThat(receive("ServerQueue")).containsExactly("other");
            advance(Duration.ofMillis(1));
        }
        session.begin();
        next("ServerQueue");
        session.rollback();

        assertRefused(9617, () -> receive("ServerQueue"));
    }

    @Test
    void aChangeOfTheRuleGivesNoMessageUpUntried() {
        client("poison");
        session.begin();
        next("ServerQueue");
        session.rollback();

        handle(Action.PARK, 1, 0);
        // For a second, the failure could be another node's last attempt, whose action is under way.
        advance(Duration.ofSeconds(1));

        session.begin();
        assertThat(receive("ServerQueue")).containsExactly("poison");
        session.rollback();
        assertThat(awaitParked().type()).isEqualTo("Request");
    }

    @ParameterizedTest
    @EnumSource
    void everyLogLineOfAFailureGivesItsRootCauseFirst(Action action) {
        handle(action, 2, 0);
        client("poison");

        listen(Map.of(), delivery -> {
            throw new IllegalStateException("Could not commit", new ArithmeticException("No total"));
        });

        await().untilAsserted(() -> assertThat(logged())
                .anyMatch(line -> line.contains("The last failure: java.lang.ArithmeticException: No total")));
        assertThat(logged().filter(line -> line.startsWith("Attempt 1 ")))
                .singleElement()
                .asString()
                .endsWith("ms: java.lang.ArithmeticException: No total"
                        + " (thrown as java.lang.IllegalStateException: Could not commit)");
    }

    private void handle(Action action, int attempts, int backoff) {
        edit(draft -> draft.alterQueue(
                queue(draft, "ServerQueue").with(new PoisonHandling(true, action, attempts, backoff, null))));
    }

    private void serve() {
        listen(
                Map.of("maxMessages", "1"),
                delivery -> delivery.messages().forEach(message -> {
                    if (message.kind() != MessageKind.APPLICATION) {
                        message.dialog().end();
                    } else if (message.text().equals("poison") && !mended.get()) {
                        throw new IllegalStateException("cannot digest");
                    } else {
                        handled.add(message.text());
                    }
                }));
    }

    private ParkedGroup awaitParked() {
        return await().until(() -> views().parkedGroups().stream().findFirst(), Optional::isPresent)
                .orElseThrow();
    }
}
