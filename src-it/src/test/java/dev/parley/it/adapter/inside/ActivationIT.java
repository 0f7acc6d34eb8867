package dev.parley.it.adapter.inside;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.MessageKind;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** When listeners are called, by how many readers, and with which messages. */
class ActivationIT extends InsideServer {
    /** Long enough for the sweeper to have signalled again. */
    private static final Duration A_WHILE = Duration.ofSeconds(1);

    @AfterEach
    void anIdleQueueHasNoReader() {
        broker.execute("ALTER QUEUE Managed WITH ACTIVATION (DROP)");
        await().atMost(PATIENCE).until(() -> readers() == 0);
        ScriptedListener.SIZES.clear();
    }

    @Test
    void aPausedQueueKeepsItsMessagesAndThenDeliversTenOfOneGroupAtATime() {
        ScriptedListener.behaviour = (message, context) -> {};
        broker.execute("ALTER QUEUE Managed WITH ACTIVATION (STATUS = OFF, PROCEDURE_NAME = NeverCalled)");
        try (BrokerSession session = broker.createSession()) {
            sendTogether(session, Collections.nCopies(12, "long"));
            sendTogether(session, Collections.nCopies(3, "short"));
        }
        await().during(A_WHILE).atMost(PATIENCE).until(ScriptedListener.SIZES::isEmpty);

        broker.execute("ALTER QUEUE Managed WITH ACTIVATION (STATUS = ON)");

        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(ScriptedListener.SIZES).containsExactlyInAnyOrder(10, 2, 3));
    }

    @Test
    void readersGrowWithTheGroupsUpToTheQueuesLimitAndTheBeans() {
        CountDownLatch gate = new CountDownLatch(1);
        ScriptedListener.behaviour = (message, context) ->
                assertThat(gate.await(PATIENCE.toSeconds(), SECONDS)).isTrue();
        broker.execute("ALTER QUEUE Managed WITH ACTIVATION (MAX_QUEUE_READERS = 2)");
        try (BrokerSession session = broker.createSession()) {
            for (int group = 0; group < 12; group++) {
                send(session, "Managed", "Wait");
            }
            await().during(A_WHILE).atMost(PATIENCE).until(() -> ScriptedListener.SIZES.size() == 2 && readers() == 2);

            broker.execute("ALTER QUEUE Managed WITH ACTIVATION (MAX_QUEUE_READERS = 20)");

            await().during(A_WHILE).atMost(PATIENCE).until(() -> ScriptedListener.SIZES.size() == 8 && readers() == 8);
        } finally {
            gate.countDown();
        }
        await().atMost(PATIENCE).until(() -> ScriptedListener.SIZES.size() == 12);
    }

    @Test
    void aFailedBatchBlamesTheRightMessageAndHoldsUpItsGroupOnly() {
        CountDownLatch blamed = new CountDownLatch(1);
        CountDownLatch broken = new CountDownLatch(1);
        ScriptedListener.behaviour = (message, context) -> {
            if (message.text().equals("bad") && broken.getCount() > 0) {
                if (message.attempt() > 1) {
                    blamed.countDown();
                }
                throw new ArithmeticException("No total");
            }
            reply(message, message.text() + (message.attempt() == 1 ? "" : " after failures"));
        };
        try (BrokerSession session = broker.createSession()) {
            Dialog dialog = sendTogether(session, List.of("before", "bad", "after"));
            assertThat(nextAnswer(session, dialog)).isEqualTo("before");
            await().atMost(PATIENCE).until(() -> blamed.getCount() == 0);

            assertThat(ask("Managed")).isEqualTo("Well?");
            broken.countDown();

            assertThat(nextAnswer(session, dialog)).isEqualTo("bad after failures");
            assertThat(nextAnswer(session, dialog)).isEqualTo("after");
            assertThat(ScriptedListener.SIZES).startsWith(3, 1, 1);
        }
    }

    @Test
    void aSenderThatEndsStraightAfterSendingHarmsNoListener() {
        List<String> handled = new CopyOnWriteArrayList<>();
        ScriptedListener.behaviour = (message, context) -> {
            if (message.kind() != MessageKind.APPLICATION) {
                message.dialog().end();
            } else if (message.dialog().canSend()) {
                reply(message, "Noted");
            }
            handled.add(message.kind() + " " + message.attempt());
        };
        try (BrokerSession session = broker.createSession()) {
            for (int round = 0; round < 50; round++) {
                send(session, "Managed", "Goodbye").end();
            }
        }

        await().atMost(PATIENCE).until(() -> handled.size() >= 100);
        assertThat(handled).hasSize(100).containsOnly("APPLICATION 1", "END_DIALOG 1");
    }

    private static Dialog sendTogether(BrokerSession session, List<String> texts) {
        session.begin();
        Dialog dialog = session.dialog().from("Client").to("Managed").begin();
        texts.forEach(text -> dialog.send("DEFAULT", text));
        session.commit();
        return dialog;
    }

    private static long readers() {
        return Thread.getAllStackTraces().values().stream()
                .filter(stack -> Stream.of(stack)
                        .anyMatch(frame -> frame.getClassName().equals("dev.parley.runtime.activation.QueueReader")))
                .count();
    }
}
