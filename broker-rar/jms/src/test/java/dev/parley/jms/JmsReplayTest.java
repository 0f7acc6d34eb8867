package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("every-store")
class JmsReplayTest extends JmsTest {

    @Test
    void aReplayedMessageHasItsFieldsAndNoLongerExpires() throws JMSException {
        MapMessage sent = context.createMapMessage();
        sent.setInt("amount", 42);
        sent.setJMSCorrelationID("order-1");
        sent.setJMSReplyTo(NEWS);
        sent.setStringProperty("JMSXGroupID", "ann");
        context.createProducer()
                .setPriority(8)
                .setTimeToLive(Duration.ofHours(1).toMillis())
                .send(ORDERS, sent);
        JMSContext failing = context(JMSContext.SESSION_TRANSACTED);
        deadLetter(failing, failing.createConsumer(ORDERS));
        advance(Duration.ofHours(2));

        assertThat(replay("JMSCorrelationID = 'order-1' AND JMSPriority = 8")).isOne();

        MapMessage back = (MapMessage) next(ORDERS);
        assertThat(back.getInt("amount")).isEqualTo(42);
        assertThat(List.of(
                        back.getJMSMessageID(),
                        back.getJMSCorrelationID(),
                        back.getJMSReplyTo(),
                        back.getJMSDestination(),
                        back.getJMSPriority(),
                        back.getJMSRedelivered()))
                .containsExactly(sent.getJMSMessageID(), "order-1", NEWS, ORDERS, 8, false);
        assertThat(back.getStringProperty("JMSXGroupID")).isEqualTo("ann");
        assertThat(back.propertyExists("JMS_SSB_DeadCause")).isFalse();
    }

    @Test
    void aSubscriptionsDeadLetterGoesBackToThatSubscriptionAlone() {
        JMSContext failing = context(JMSContext.SESSION_TRANSACTED);
        JMSConsumer unlucky = failing.createSharedDurableConsumer(NEWS, "unlucky");
        JMSConsumer other = context.createSharedDurableConsumer(NEWS, "other");
        send(NEWS, "headline");
        deadLetter(failing, unlucky);

        assertThat(replay("JMS_SSB_DeadReason = 'POISON'")).isOne();

        assertThat(drain(unlucky)).containsExactly("headline");
        assertThat(drain(other)).containsExactly("headline");
    }

    private void deadLetter(JMSContext transacted, JMSConsumer consumer) {
        await().pollInSameThread().pollInterval(Duration.ofMillis(5)).until(() -> {
            consumer.receiveNoWait();
            transacted.rollback();
            advance(Duration.ofSeconds(10));
            broker.engine().sweeper().finish();
            return !broker.engine().views().failures().groups().isEmpty();
        });
    }

    private long replay(String selector) {
        return broker.engine()
                .repairs()
                .replay("DLQ")
                .where(selector)
                .run(progress -> {})
                .done();
    }
}
