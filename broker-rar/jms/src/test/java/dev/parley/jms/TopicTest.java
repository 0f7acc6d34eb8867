package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.InvalidClientIDRuntimeException;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSRuntimeException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("every-store")
class TopicTest extends JmsTest {
    @Test
    void eachSubscriberGetsWhatItSelectsOnceThePublisherCommits() {
        JMSContext publisher = context(JMSContext.SESSION_TRANSACTED);
        JMSConsumer all = context.createConsumer(NEWS);
        JMSConsumer some = context.createConsumer(NEWS, "JMSType = 'sport'");
        JMSConsumer others = publisher.createConsumer(NEWS, null, true);
        JMSConsumer leaving = context.createConsumer(NEWS);
        publisher.createProducer().send(NEWS, "rain").setJMSType("sport").send(NEWS, "goal");
        assertThat(drain(all)).isEmpty();
        leaving.close();
        publisher.commit();
        send(NEWS, "foreign");
        assertThat(drain(all)).containsExactly("rain", "goal", "foreign");
        assertThat(drain(some)).containsExactly("goal");
        assertThat(drain(others)).containsExactly("foreign");
        publisher.commit();
        await().until(() -> endpoints() == 0);
    }

    @Test
    void aDurableSubscriptionCollectsWhileItsClientIsAwayUntilItChangesOrGoes() {
        try (JMSContext first = client("shop")) {
            first.createDurableConsumer(NEWS, "feed");
            assertRefused(JMSRuntimeException.class, () -> first.createDurableConsumer(NEWS, "feed"));
            assertRefused(JMSRuntimeException.class, () -> first.unsubscribe("feed"));
            assertRefused(InvalidClientIDRuntimeException.class, () -> client("shop"));
        }
        send(NEWS, "kept", "dropped");
        JMSContext second = client("shop");
        assertRefused(JMSRuntimeException.class, () -> second.createSharedDurableConsumer(NEWS, "feed"));
        try (JMSConsumer same = second.createDurableConsumer(NEWS, "feed")) {
            assertThat(same.receiveBodyNoWait(String.class)).isEqualTo("kept");
        }
        try (JMSConsumer changed = second.createDurableConsumer(NEWS, "feed", "TRUE", false)) {
            assertThat(drain(changed)).isEmpty();
        }
        second.unsubscribe("feed");
        assertRefused(InvalidDestinationRuntimeException.class, () -> second.unsubscribe("feed"));
        assertRefused(IllegalStateRuntimeException.class, () -> context.createDurableConsumer(NEWS, "feed"));
    }

    @Test
    void noLocalOnADurableSubscriptionExcludesItsClientIdForGood() {
        try (JMSContext first = client("shop")) {
            first.createDurableConsumer(NEWS, "feed", null, true);
        }
        JMSContext second = client("shop");
        second.createProducer().send(NEWS, "own");
        send(NEWS, "foreign");
        assertThat(drain(second.createDurableConsumer(NEWS, "feed", null, true)))
                .containsExactly("foreign");
    }

    @Test
    void aSharedSubscriptionSplitsItsMessagesAndGoesWithItsLastConsumer() {
        JMSConsumer one = context.createSharedConsumer(NEWS, "feed");
        JMSConsumer other = context(JMSContext.AUTO_ACKNOWLEDGE).createSharedConsumer(NEWS, "feed");
        context.createSharedDurableConsumer(NEWS, "feed").close();
        assertRefused(JMSRuntimeException.class, () -> context.createSharedConsumer(NEWS, "feed", "a = 1"));
        send(NEWS, "a", "b", "c");
        assertThat(one.receiveBodyNoWait(String.class)).isEqualTo("a");
        one.close();
        assertThat(other.receiveBodyNoWait(String.class)).isEqualTo("b");
        other.close();
        assertThat(drain(context.createSharedConsumer(NEWS, "feed"))).isEmpty();
        assertThat(drain(context.createSharedDurableConsumer(NEWS, "feed"))).containsExactly("a", "b", "c");
    }

    @Test
    void aTransactionOutlivesTheSubscriptionThatItReceivedFrom() {
        JMSContext transacted = context(JMSContext.SESSION_TRANSACTED);
        for (Runnable ending : List.<Runnable>of(transacted::commit, transacted::rollback)) {
            try (JMSConsumer consumer = transacted.createConsumer(NEWS)) {
                send(NEWS, "a");
                assertThat(drain(consumer)).containsExactly("a");
            }
            ending.run();
        }
        await().until(() -> endpoints() == 0);
    }

    private JMSContext client(String id) {
        JMSContext client = context(JMSContext.AUTO_ACKNOWLEDGE);
        client.setClientID(id);
        return client;
    }
}
