package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.admin.MessageInfo;
import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.model.Removal;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of messages whose consumer fails, or whose dialog does. */
@Tag("every-store")
class FailureTest extends JmsTest {

    private static final List<String> TEXTS =
            IntStream.range(0, 20).mapToObj(n -> "m" + n).toList();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOutageOfAMinuteCostsAListenerNoMessage(boolean onDialog) throws JMSException {
        if (onDialog) {
            sendOnDialog(0);
        } else {
            send(ORDERS, TEXTS.toArray(String[]::new));
        }
        AtomicBoolean down = new AtomicBoolean(true);
        List<String> handled = new CopyOnWriteArrayList<>();
        context(JMSContext.AUTO_ACKNOWLEDGE).createConsumer(ORDERS).setMessageListener(message -> {
            if (down.get()) {
                throw new IllegalStateException("Connection refused");
            }
            handled.add(text(message));
        });

        for (int step = 1; step <= 6; step++) {
            int failures = step;
            advance(Duration.ofSeconds(10));
            await().pollInterval(Duration.ofMillis(10)).until(() -> mostFailures("orders") >= failures);
        }
        down.set(false);

        await().until(() -> {
            advance(Duration.ofSeconds(30));
            return handled.size() == TEXTS.size();
        });
        assertThat(handled).containsExactlyInAnyOrderElementsOf(TEXTS);
        assertThat(removals()).isEmpty();
    }

    @Test
    void aSubscribersOutageIsNotHiddenByAnotherSubscriptionsSuccess() {
        JMSContext transacted = context(JMSContext.SESSION_TRANSACTED);
        JMSConsumer failing = transacted.createSharedDurableConsumer(NEWS, "failing");
        JMSConsumer healthy = context.createConsumer(new ParleyTopic("heartbeat"));
        send(NEWS, "a", "b", "c");

        for (int attempt = 0; attempt < 15; attempt++) {
            advance(Duration.ofSeconds(30));
            broker.engine().sweeper().finish();
            send(new ParleyTopic("heartbeat"), "beat");
            assertThat(healthy.receive(PATIENCE)).isNotNull();
            for (int group = 0; group < 3; group++) {
                drain(failing);
                transacted.rollback();
            }
        }

        assertThat(removals()).isEmpty();
        assertThat(broker.engine().alerts().all()).singleElement().asString().contains("failing");
    }

    @Test
    void aMessageThatIsTriedAloneCanStillWaitForItsReply() {
        JMSContext transacted = context(JMSContext.SESSION_TRANSACTED);
        JMSConsumer subscriber = transacted.createSharedDurableConsumer(NEWS, "all");
        Queue replies = transacted.createTemporaryQueue();
        send(NEWS, "a");
        send(replies, "reply");
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThat(drain(subscriber)).containsExactly("a");
            transacted.rollback();
        }

        assertThat(subscriber.receiveBody(String.class, PATIENCE)).isEqualTo("a");
        assertThat(drain(transacted.createConsumer(replies))).containsExactly("reply");
    }

    @Test
    void aTransactionThatHasAMessageLocksNoneOfThoseThatAreTriedAlone() {
        JMSContext failing = context(JMSContext.SESSION_TRANSACTED);
        IntStream.range(0, 60).forEach(number -> failing.createProducer().send(ORDERS, "bad"));
        failing.commit();
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThat(drain(failing.createConsumer(ORDERS))).hasSize(60);
            failing.rollback();
        }
        advance(Duration.ofMinutes(1));
        broker.engine().sweeper().finish();
        // The backlog of a group that is in use makes a search take the messages by claims.
        JMSProducer urgent = failing.createProducer().setPriority(9);
        urgent.send(ORDERS, "first").setProperty("JMSXGroupID", "busy");
        IntStream.range(0, 200).forEach(number -> urgent.send(ORDERS, "busy"));
        failing.commit();
        send(ORDERS, "last");
        JMSConsumer consumer = context(JMSContext.SESSION_TRANSACTED).createConsumer(ORDERS);

        assertThat(consumer.receiveBodyNoWait(String.class)).isEqualTo("first");
        assertThat(failing.createConsumer(ORDERS).receiveBodyNoWait(String.class))
                .isEqualTo("busy");
        assertThat(consumer.receiveBodyNoWait(String.class)).isEqualTo("last");

        assertThat(drain(ORDERS)).containsOnly("bad").hasSize(60);
    }

    @Test
    void aConsumersAttemptsSpanTwoMinutesAndItsDeadLetterSaysWhy() throws JMSException {
        send(ORDERS, "bad");
        JMSContext transacted = context(JMSContext.SESSION_TRANSACTED);
        JMSConsumer consumer = transacted.createConsumer(ORDERS);
        List<Integer> counts = new ArrayList<>();

        for (int pause : List.of(0, 0, 1, 2, 4, 8, 16, 30, 30, 30)) {
            if (pause > 4) {
                advance(Duration.ofSeconds(pause - 4));
                broker.engine().sweeper().finish();
                assertThat(consumer.receiveNoWait()).isNull();
            }
            advance(Duration.ofSeconds(Math.min(pause, 4)));
            counts.add((pause == 0 ? consumer.receiveNoWait() : consumer.receive(PATIENCE))
                    .getIntProperty("JMSXDeliveryCount"));
            transacted.rollback();
        }

        assertThat(counts).containsExactly(1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
        Message dead = next(DEAD_LETTERS);
        assertThat(dead.getStringProperty("JMS_SSB_DeadService")).isEqualTo("orders");
        assertThat(dead.getIntProperty("JMS_SSB_DeadAttempts")).isEqualTo(10);
        assertThat(dead.getStringProperty("JMS_SSB_DeadCause")).contains("roll");
    }

    @Test
    void oneBadMessageTakesNoneOfItsBatchToTheDeadLetters() {
        send(ORDERS, TEXTS.toArray(String[]::new));
        JMSContext transacted = context(JMSContext.SESSION_TRANSACTED);
        JMSConsumer consumer = transacted.createConsumer(ORDERS);
        List<String> handled = new ArrayList<>();

        await().pollInterval(Duration.ofMillis(1)).until(() -> {
            List<String> batch = Stream.generate(() -> consumer.receiveBodyNoWait(String.class))
                    .takeWhile(Objects::nonNull)
                    .limit(10)
                    .toList();
            if (batch.contains("m5")) {
                transacted.rollback();
            } else {
                transacted.commit();
                handled.addAll(batch);
            }
            if (batch.isEmpty()) {
                assertThat(handled).as("the good ones wait for no pause").hasSize(19);
                advance(Duration.ofSeconds(30));
                broker.engine().sweeper().finish();
            }
            return !removals().isEmpty();
        });

        assertThat(drain(DEAD_LETTERS)).containsExactly("m5");
    }

    @Test
    void aConsumerThatCommitsOnlyWholeBatchesIsNotLeftWaitingForEver() {
        send(ORDERS, "a", "b");
        JMSContext transacted = context(JMSContext.SESSION_TRANSACTED);
        JMSConsumer consumer = transacted.createConsumer(ORDERS);
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThat(drain(consumer)).containsExactly("a", "b");
            transacted.rollback();
        }

        assertThat(drain(consumer)).containsExactly("a");
        advance(Duration.ofMinutes(1));
        assertThat(drain(consumer)).containsExactly("b");
    }

    @Test
    void aBadDeadLetterBacksOffAndTheOthersFlow() {
        send(DEAD_LETTERS, "bad", "b", "c");
        List<String> heard = new CopyOnWriteArrayList<>();

        context(JMSContext.AUTO_ACKNOWLEDGE).createConsumer(DEAD_LETTERS).setMessageListener(message -> {
            heard.add(text(message));
            if (text(message).equals("bad")) {
                throw new IllegalStateException("bad");
            }
        });

        await().until(() -> heard.containsAll(List.of("b", "c")));
    }

    @Test
    void aBatchConsumerOfDeadLettersGetsPastABadOne() {
        send(DEAD_LETTERS, "a", "bad", "c");
        JMSContext transacted = context(JMSContext.SESSION_TRANSACTED);
        JMSConsumer consumer = transacted.createConsumer(DEAD_LETTERS);
        List<String> handled = new ArrayList<>();

        await().pollInterval(Duration.ofMillis(1)).until(() -> {
            List<String> batch = drain(consumer);
            if (batch.contains("bad")) {
                transacted.rollback();
            } else {
                transacted.commit();
                handled.addAll(batch);
            }
            return handled.equals(List.of("a", "c"));
        });
    }

    @Test
    void aDialogsDefaultLifetimeDestroysNothingThatArrivedInTime() throws JMSException {
        sendOnDialog(0);
        advance(Duration.ofHours(25));

        await().until(() -> drain(ORDERS).isEmpty() && removals().equals(Map.of(Removal.SET_ASIDE, 20L)));

        assertThat(drain(DEAD_LETTERS))
                .filteredOn(text -> !text.contains("lifetime"))
                .isEqualTo(TEXTS);
    }

    @Test
    void anExpiredMessageDestroysNoneBehindIt() throws JMSException {
        sendOnDialog(60_000);
        advance(Duration.ofMinutes(2));

        assertThat(drain(ORDERS)).isEmpty();

        assertThat(drain(DEAD_LETTERS)).isEqualTo(TEXTS.subList(1, 20));
        assertThat(removals()).isEqualTo(Map.of(Removal.EXPIRED, 1L, Removal.SET_ASIDE, 19L));
    }

    @Test
    void aTimeToLiveAndAnUnsubscribeAreCounted() {
        context.createSharedDurableConsumer(NEWS, "all").close();
        send(NEWS, "a", "b");
        context.createProducer().setTimeToLive(60_000).send(ORDERS, "stale");

        context.unsubscribe("all");
        advance(Duration.ofMinutes(2));

        await().until(() -> removals().equals(Map.of(Removal.UNSUBSCRIBED, 2L, Removal.EXPIRED, 1L)));
    }

    @Test
    void aRestoredCopyGivesAConsumerNothing() {
        send(ORDERS, "a");
        broker.engine().catalogs().edit(Draft::restored);

        assertRefused(JMSRuntimeException.class, () -> drain(ORDERS)).hasMessageContaining("restored copy");

        broker.definitions().execute("ALTER DATABASE CURRENT SET ENABLE_BROKER");
        assertThat(drain(ORDERS)).containsExactly("a");
    }

    private void sendOnDialog(long firstTimeToLive) throws JMSException {
        context.createConsumer(ORDERS).close();
        Message first = context.createTextMessage(TEXTS.get(0));
        context.createProducer().setTimeToLive(firstTimeToLive).send(new ParleyQueue("orders?from=web"), first);
        Queue dialog = new ParleyQueue("dialog:" + first.getStringProperty("JMS_SSB_Handle"));
        send(dialog, TEXTS.subList(1, TEXTS.size()).toArray(String[]::new));
    }

    private int mostFailures(String queue) {
        return broker.engine().views().queue(queue).stream()
                .mapToInt(MessageInfo::failures)
                .max()
                .orElse(0);
    }

    private Map<Removal, Long> removals() {
        return broker.engine().store().views().statistics().removals();
    }
}
