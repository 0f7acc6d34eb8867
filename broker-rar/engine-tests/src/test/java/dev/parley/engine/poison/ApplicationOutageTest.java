package dev.parley.engine.poison;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.Delivery;
import dev.parley.ReceivedMessage;
import dev.parley.admin.MessageInfo;
import dev.parley.admin.SkippedMessage;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.engine.store.Alert;
import dev.parley.engine.transaction.Transaction;
import dev.parley.testing.broker.BrokerTest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Something that a listener depends on is away, or one of its messages is bad. */
class ApplicationOutageTest extends BrokerTest {

    private final AtomicBoolean down = new AtomicBoolean(true);
    private final AtomicInteger failures = new AtomicInteger();
    private final List<String> handled = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @ValueSource(strings = {"DISABLE_QUEUE", "PARK", "END_DIALOG"})
    void theActionIsHeldBackWhileThreeGroupsFailAndNoneSucceeds(String action) throws Exception {
        execute("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (ACTION = " + action + ")");
        List.of("a", "b", "c").forEach(this::client);
        serve();

        passTimeUntil(() -> views().queue("ServerQueue").stream()
                        .filter(message -> message.failures() > 6)
                        .count()
                == 3);
        assertThat(broker.engine().alerts().all()).extracting(Alert::kind).containsExactly(Alert.Kind.QUEUE_FAILING);
        down.set(false);
        passTimeUntil(() -> handled.size() == 3);

        await().until(() -> broker.engine().alerts().all().isEmpty());
        assertThat(logged().filter(line -> line.contains("looks like an outage")))
                .hasSize(1);
    }

    @Test
    void aListenerThatFailsOneGroupAfterAnotherGivesUpNoMoreThanTwo() {
        execute("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (ACTION = END_DIALOG, MAX_ATTEMPTS = 1)");
        serve();

        for (int sent = 1; sent <= 6; sent++) {
            int expected = sent;
            client("a");
            await().until(() ->
                    failures.get() == expected && views().activatedTasks().isEmpty());
        }

        assertThat(views().skippedMessages().stream()).hasSize(2);
    }

    @Test
    void manyFailingGroupsAreRetriedLessOftenSoThatOthersGetTheirTurn() {
        session.begin();
        IntStream.range(0, 160).forEach(n -> client("bad"));
        session.commit();
        ReceiveSource source =
                ReceiveSource.of(broker.engine().catalogs(), QualifiedName.parse("ServerQueue"), Set.of(), 1);

        for (int attempt = 0; attempt < 2 * 160; attempt++) {
            Transaction delivery = broker.engine().transactions().begin();
            assertThat(delivery.deliver(source)).hasSize(1);
            delivery.rollback(RollbackCause.of("bad"));
            delivery.delivered(null);
        }

        List<String> pauses =
                logged().filter(line -> line.startsWith("Attempt 2 ")).toList();
        assertThat(pauses.get(0)).contains("waits 5000 ms");
        assertThat(pauses.get(159)).contains("waits 12000 ms");
    }

    @Test
    void slowFailuresWithAShortBackoffDoNotKeepTheReaderFromAGoodMessage() {
        execute(
                "ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (ACTION = PARK, MAX_ATTEMPTS = 1000, MAX_BACKOFF = 500)");
        List.of("bad", "bad", "bad", "bad", "good").forEach(this::client);
        ReceiveSource source =
                ReceiveSource.of(broker.engine().catalogs(), QualifiedName.parse("ServerQueue"), Set.of(), 1);

        String body = "bad";
        for (int attempt = 0; attempt < 300 && body.equals("bad"); attempt++) {
            Transaction delivery = broker.engine().transactions().begin();
            body = Envelope.textOf(delivery.deliver(source).get(0).message());
            advance(Duration.ofSeconds(1));
            delivery.rollback(RollbackCause.of("timed out"));
            delivery.delivered(null);
            broker.engine().sweeper().finish();
        }

        assertThat(body).isEqualTo("good");
    }

    @Test
    void aRestartInTheMiddleOfAnOutageSwitchesNothingOff() throws Exception {
        List.of("a", "b", "c").forEach(this::client);
        serve();
        passTimeUntil(() -> failures.get() == 12);
        await().until(this::isPausing);

        restart();
        advance(Duration.ofSeconds(95));
        listen(Map.of("maxReaders", "1"), this::handle);

        await().until(() -> isDisabled() || (failures.get() == 15 && isPausing()));
        assertThat(isDisabled()).isFalse();
    }

    @Test
    void theFirstSuccessEndsThePausesAndAnAttemptThatWasEarlyIsNotTheLast() throws Exception {
        List.of("a", "b", "bad").forEach(this::client);
        serve();
        passTimeUntil(() -> failures.get() == 12);
        await().until(this::isPausing);

        down.set(false);
        advance(Duration.ofSeconds(1));
        client("new");

        await().until(() -> handled.size() == 3
                && failures.get() == 13
                && views().activatedTasks().isEmpty());
        assertThat(views().queue("ServerQueue").stream())
                .extracting(MessageInfo::failures)
                .containsExactly(4);
        advance(Duration.ofSeconds(94));
        await().until(this::isDisabled);
    }

    @ParameterizedTest
    @ValueSource(strings = {"MAX_ATTEMPTS = 1", "MAX_ATTEMPTS = 2", "MAX_ATTEMPTS = 2, MAX_BACKOFF = 500"})
    void badMessagesWithNoPauseBeforeTheirLastAttemptAreParkedOnceAnotherSucceeds(String rule) {
        execute("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (ACTION = PARK, " + rule + ")");
        down.set(false);
        IntStream.range(0, 8).forEach(n -> client("bad"));
        serve();
        await().until(() -> !broker.engine().alerts().all().isEmpty()
                && views().activatedTasks().isEmpty()
                && views().queue("ServerQueue").stream().allMatch(message -> message.failures() > 0));
        Instant start = now();

        client("good");
        await().until(() -> broker.engine().activity().receipts(serverQueue()) == 1);

        await().until(() -> {
            // The clock stops well before the 30 minutes after which any hold ends.
            advanceAndSweep(Duration.ofSeconds(Duration.between(start, now()).toMinutes() < 5 ? 5 : 0));
            return views().parkedGroups().stream().count() == 8;
        });
    }

    @Test
    void theHoldEndsAfterThirtyMinutes() throws Exception {
        Instant start = now();
        List.of("a", "b", "c").forEach(this::client);
        serve();

        passTimeUntil(this::isDisabled);

        assertThat(Duration.between(start, now())).isBetween(Duration.ofMinutes(30), Duration.ofMinutes(32));
    }

    @Test
    void badMessagesAmongGoodOnesAreDealtWithAtTheirLastAttempt() {
        execute("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (ACTION = END_DIALOG)");
        down.set(false);
        List.of("bad", "bad", "bad", "bad").forEach(this::client);
        serve();

        for (int attempt = 2; attempt < 5; attempt++) {
            int failed = attempt;
            await().until(() -> failures.get() >= 4 * failed
                    && views().activatedTasks().isEmpty()
                    && views().queue("ServerQueue").stream().allMatch(message -> message.failures() == failed));
            advance(Duration.ofSeconds(1));
            client("good");
            await().until(() ->
                    handled.size() == failed - 1 && broker.engine().activity().receipts(serverQueue()) == failed - 1);
            advance(Duration.ofSeconds(List.of(5, 25, 95).get(attempt - 2) - 1));
        }

        await().until(() -> views().skippedMessages().stream().count() == 4);
        assertThat(views().skippedMessages().stream())
                .extracting(SkippedMessage::failures)
                .containsOnly(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ACTION = PARK", "ACTION = END_DIALOG", "ACTION = PARK, MAX_ATTEMPTS = 3"})
    void aDisabledQueueWhoseRuleIsChangedGivesAFullSetOfAttempts(String rule) {
        execute("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (BACKOFF = 0)");
        client("a");
        serve();
        await().until(this::isDisabled);

        execute("ALTER QUEUE ServerQueue WITH STATUS = ON, POISON_MESSAGE_HANDLING (BACKOFF = 0, " + rule + ")");

        await().until(() -> views().parkedGroups().stream().count()
                        + views().skippedMessages().stream().count()
                == 1);
        assertThat(failures).hasValue(rule.endsWith("3") ? 8 : 10);
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 3_600})
    void aClockThatStepsBackStretchesNoPause(int seconds) {
        client("a");
        serve();
        await().until(() -> failures.get() == 2 && isPausing());
        down.set(false);

        advance(Duration.ofSeconds(-seconds));
        broker.engine().sweeper().finish();
        advance(Duration.ofSeconds(5));

        await().until(() -> handled.size() == 1);
    }

    @Test
    void aHandWrittenBatchGivesUpOnlyItsBadMessage() {
        execute("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (ACTION = END_DIALOG)");
        client("a", "b", "bad", "behind");
        client("other");

        await().until(() -> {
            session.begin();
            List<String> batch = new CopyOnWriteArrayList<>(receive("ServerQueue"));
            batch.addAll(receive("ServerQueue"));
            if (batch.contains("bad")) {
                session.rollback();
            } else {
                session.commit();
                handled.addAll(batch);
            }
            return handled.size() == 3 && views().skippedMessages().stream().count() == 2;
        });

        assertThat(handled).containsExactlyInAnyOrder("a", "b", "other");
        assertThat(views().skippedMessages().stream())
                .extracting(SkippedMessage::text)
                .containsExactly("bad", "behind");
    }

    private void serve() {
        listen(Map.of(), this::handle);
    }

    private void handle(Delivery delivery) {
        for (ReceivedMessage message : delivery.messages()) {
            if (down.get() || message.text().equals("bad")) {
                failures.incrementAndGet();
                throw new IllegalStateException("Connection refused");
            }
            handled.add(message.text());
        }
    }

    /** Moves the clock by the longest pause, and again once each of the three groups has been tried and waits. */
    private void passTimeUntil(Callable<Boolean> condition) throws Exception {
        await().until(() -> failures.get() >= 6 && isPausing());
        while (!condition.call()) {
            int before = failures.get();
            advance(Duration.ofSeconds(100));
            broker.engine().sweeper().finish();
            await().until(() -> (failures.get() >= before + 3 && isPausing()) || condition.call());
        }
    }

    private boolean isDisabled() {
        return logged().anyMatch(line -> line.contains("now disabled"));
    }

    private boolean isPausing() {
        return views().activatedTasks().isEmpty()
                && views().queue("ServerQueue").stream()
                                .mapToInt(MessageInfo::failures)
                                .sum()
                        == failures.get();
    }

    private int serverQueue() {
        return broker.engine()
                .catalogs()
                .current()
                .queueOf(broker.engine()
                        .catalogs()
                        .current()
                        .services()
                        .find("Server")
                        .orElseThrow()
                        .id())
                .id();
    }
}
