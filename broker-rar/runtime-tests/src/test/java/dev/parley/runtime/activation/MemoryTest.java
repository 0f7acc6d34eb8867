package dev.parley.runtime.activation;

import static dev.parley.testing.broker.BudgetUser.LARGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.ReceivedMessage;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.broker.BudgetUser;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Readers wait for memory, and are not blamed for its lack. */
class MemoryTest extends BrokerTest {
    private static final String BODY = "x".repeat(LARGE);

    private BudgetUser other;

    @BeforeEach
    void findBudget() {
        other = new BudgetUser(broker);
    }

    @AfterEach
    void leaveBudget() {
        other.close();
    }

    @Test
    void aListenerWaitsWithNoLockAndThenGetsItsFirstDelivery() {
        Dialog client = client();
        Dialog server = server(client);
        send(client, BODY, "small", BODY);
        other.takeAll();
        Activation stopped = listen(Map.of(), delivery -> {});
        other.awaitWaiter();
        stopped.close();
        List<ReceivedMessage> handled = new CopyOnWriteArrayList<>();
        listen(Map.of(), delivery -> delivery.messages().forEach(handled::add));
        other.awaitWaiter();

        send(server, "The group is free.");
        assertThat(handled).isEmpty();
        other.giveBack();

        await().until(() -> handled.size() == 3 && other.isUnused());
        assertThat(describe(handled)).isEqualTo(List.of(BODY, "small", BODY));
        assertThat(handled).noneMatch(ReceivedMessage::isRedelivered);
    }

    @Test
    void aReceiveTakesSmallMessagesAtOnceAndWaitsForALargeOneRatherThanMissIt() throws Exception {
        Dialog client = client();
        Dialog server = server(client);
        send(client, "small", BODY);
        other.takeAll();

        assertThat(receiveSoon("ServerQueue")).containsExactly("small");
        Future<List<String>> withoutTimeout = threads.submit(() -> describe(
                localSession().receive("ServerQueue").onDialog(server.handle()).messages()));
        other.awaitWaiter();
        other.giveBack();
        assertThat(withoutTimeout.get()).containsExactly(BODY);
    }

    @Test
    void aWaitForMemoryEndsWithTheBrokerOrItsTimeout() {
        client(BODY);
        other.takeAll();
        BrokerSession waiting = localSession();
        Future<?> receiving = threads.submit(() -> assertRefused(
                BrokerException.CLOSED, () -> waiting.receive("ServerQueue").messages()));
        other.awaitWaiter();
        restart();
        assertThat(receiving).succeedsWithin(PATIENCE);

        try (BudgetUser again = new BudgetUser(broker)) {
            again.takeAll();
            assertThat(session.receive("ServerQueue")
                            .waitUpTo(Duration.ofMillis(20))
                            .messages())
                    .isEmpty();
        }
    }

    @Test
    void aReceiverHasItsShareUntilItCommitsRollsBackReceivesAgainOrCloses() {
        for (int i = 0; i < 4; i++) {
            client(BODY);
        }
        BrokerSession failing = inTransaction();
        assertHeldUntil(failing, failing::rollback);
        BrokerSession committing = inTransaction();
        assertHeldUntil(committing, committing::commit);
        assertHeldUntil(session, () -> newSession().receive("ClientQueue").messages());
        assertHeldUntil(
                session,
                () -> CompletableFuture.runAsync(() -> receive("ClientQueue"), threads)
                        .join());
        assertHeldUntil(session, session::close);
    }

    @Test
    void aListenerThatRunsOutOfMemoryPausesForLongerEachTimeAndIsNotCounted() {
        execute("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (STATUS = ON, MAX_ATTEMPTS = 1)");
        client(BODY);
        AtomicInteger calls = new AtomicInteger();
        List<Integer> attempts = new CopyOnWriteArrayList<>();
        listen(Map.of(), delivery -> {
            RuntimeException cleanUp = new IllegalStateException("Could not close.");
            cleanUp.addSuppressed(new OutOfMemoryError());
            switch (calls.incrementAndGet()) {
                case 1 -> throw new OutOfMemoryError();
                case 2 -> throw new IllegalStateException("A container's wrapper.", cleanUp);
                default -> delivery.messages().forEach(message -> attempts.add(message.attempt()));
            }
        });

        for (int pause : List.of(1, 2)) {
            await().until(() -> logged().anyMatch(
                            line -> line.contains("no attempt is counted, and the group waits " + pause + "000 ms")
                                    && line.contains("-Xmx")));
            assertThat(calls).hasValue(pause);
            advance(Duration.ofSeconds(pause));
        }

        await().until(() -> !attempts.isEmpty() && other.isUnused());
        assertThat(attempts).containsExactly(1);
    }

    private void assertHeldUntil(BrokerSession receiver, Runnable end) {
        assertThat(describe(receiver.receive("ServerQueue").waitUpTo(PATIENCE).messages()))
                .containsExactly(BODY);
        assertThat(other.isUnused()).isFalse();
        end.run();
        assertThat(other.isUnused()).isTrue();
    }
}
