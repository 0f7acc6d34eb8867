package dev.parley.jms;

import static dev.parley.testing.broker.BudgetUser.LARGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.testing.LastingShortage;
import dev.parley.testing.broker.BudgetUser;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.TransactionRolledBackRuntimeException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Consumers wait for memory, and are not blamed for its lack. */
@Tag("every-store")
class MemoryTest extends JmsTest {
    private static final String BODY = "x".repeat(LARGE);

    @Test
    void aConsumerWaitsItsTurnInOrderAndWithinItsTimeout() throws Exception {
        send(ORDERS, "earlier", BODY, "small", BODY);
        try (BudgetUser other = new BudgetUser(broker)) {
            other.takeAll();
            JMSContext receiving = context(JMSContext.CLIENT_ACKNOWLEDGE);
            JMSConsumer consumer = receiving.createConsumer(ORDERS, "JMSPriority = 4");

            assertThat(text(consumer.receive(PATIENCE))).isEqualTo("earlier");
            assertThat(consumer.receiveNoWait()).isNull();
            assertThat(consumer.receive(20)).isNull();
            other.giveBack();

            Message first = consumer.receive(PATIENCE);
            assertThat(first.getJMSRedelivered()).isFalse();
            assertThat(text(first)).isEqualTo(BODY);
            assertThat(drain(consumer)).containsExactly("small", BODY);
            receiving.acknowledge();
            assertThat(other.isUnused()).isTrue();

            send(ORDERS, BODY);
            next(ORDERS);
            assertThat(other.isUnused()).isFalse();
            context.close();
            assertThat(other.isUnused()).isTrue();
        }
    }

    @Test
    void aListenerKeepsItsShareUntilItReturns() {
        send(ORDERS, BODY);
        try (BudgetUser other = new BudgetUser(broker)) {
            JMSContext listening = context(JMSContext.SESSION_TRANSACTED);
            CompletableFuture<Boolean> unusedAfterCommit = new CompletableFuture<>();
            listening.createConsumer(ORDERS).setMessageListener(message -> {
                listening.commit();
                unusedAfterCommit.complete(other.isUnused());
            });

            assertThat(unusedAfterCommit.join()).isFalse();
            await().until(other::isUnused);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {JMSContext.AUTO_ACKNOWLEDGE, JMSContext.CLIENT_ACKNOWLEDGE, JMSContext.SESSION_TRANSACTED})
    void aListenerThatRunsOutOfMemoryGetsTheMessageAgainUncounted(int mode) {
        send(ORDERS, "earlier", "failing", "later");
        JMSContext listening = context(mode);
        AtomicBoolean full = new AtomicBoolean(true);
        List<String> events = new CopyOnWriteArrayList<>();
        listening.createConsumer(ORDERS).setMessageListener(message -> {
            if (text(message).equals("failing") && full.getAndSet(false)) {
                throw new OutOfMemoryError();
            }
            events.add(text(message));
            if (text(message).equals("later")) {
                finish(listening, events);
            }
        });

        await().until(() -> events.contains("finished") || events.contains("refused"));
        assertThat(events.contains("refused"))
                .as("the commit of a transaction that has lost work")
                .isEqualTo(mode == JMSContext.SESSION_TRANSACTED);
        assertThat(broker.engine().views().queue("orders").stream()).allMatch(message -> message.failures() == 0);
        advance(Duration.ofSeconds(1));
        await().pollInterval(Duration.ofMillis(10)).until(() -> events.contains("failing"));
    }

    @ParameterizedTest
    @ValueSource(ints = {JMSContext.AUTO_ACKNOWLEDGE, JMSContext.SESSION_TRANSACTED})
    void aListenerLosesNothingAndGoesOnAfterAHeapThatWasTooFullToRollBack(int mode) {
        send(ORDERS, "failing", "later");
        JMSContext listening = context(mode);
        AtomicBoolean first = new AtomicBoolean(true);
        AtomicInteger refusals = new AtomicInteger(4);
        List<String> handled = new CopyOnWriteArrayList<>();
        listening.createConsumer(ORDERS).setMessageListener(message -> {
            if (first.getAndSet(false)) {
                throw new LastingShortage(() -> refusals.getAndDecrement() > 0);
            }
            handled.add(text(message));
            if (listening.getTransacted()) {
                listening.commit();
            }
        });

        await().until(() -> handled.contains("later"));
        advance(Duration.ofSeconds(1));
        await().until(() -> handled.contains("failing"));
        assertThat(handled).hasSize(2);
    }

    private static void finish(JMSContext listening, List<String> events) {
        try {
            if (listening.getTransacted()) {
                listening.commit();
            } else {
                listening.acknowledge();
            }
            events.add("finished");
        } catch (TransactionRolledBackRuntimeException e) {
            events.add("refused");
        }
    }
}
