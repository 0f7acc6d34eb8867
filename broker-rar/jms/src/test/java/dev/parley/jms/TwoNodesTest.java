package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.testing.PostgresServer;
import jakarta.jms.InvalidClientIDRuntimeException;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TwoNodesTest {
    private static final Queue ORDERS = new ParleyQueue("orders");
    private static final Topic NEWS = new ParleyTopic("news");

    private final Map<String, String> settings = Map.of(
            "store",
            PostgresServer.common().url(),
            "user",
            PostgresServer.USER,
            "schema",
            PostgresServer.newSchemaName());
    private final ParleyJmsConnectionFactory oneNode = new ParleyJmsConnectionFactory(settings);
    private final ParleyJmsConnectionFactory otherNode = new ParleyJmsConnectionFactory(settings);
    private final JMSContext one = oneNode.createContext(JMSContext.SESSION_TRANSACTED);
    private final JMSContext other = otherNode.createContext();

    @AfterEach
    void close() {
        one.close();
        other.close();
        oneNode.close();
        otherNode.close();
    }

    @Test
    void aGroupHasOneOwner() {
        Stream.of("a1", "a2", "b1")
                .forEach(text -> other.createProducer()
                        .setProperty("JMSXGroupID", text.substring(0, 1))
                        .send(ORDERS, text));
        assertThat(one.createConsumer(ORDERS).receiveBodyNoWait(String.class)).isEqualTo("a1");
        assertThat(JmsTest.drain(other.createConsumer(ORDERS))).containsExactly("b1");
        one.rollback();
        assertThat(JmsTest.drain(other.createConsumer(ORDERS))).containsExactly("a1", "a2");
    }

    @Test
    void clientIdsSubscriptionsAndTemporaryQueuesAreKnownToBoth() {
        one.setClientID("shop");
        assertThatThrownBy(() -> other.setClientID("shop")).isInstanceOf(InvalidClientIDRuntimeException.class);
        Queue replies = one.createTemporaryQueue();
        JMSConsumer news = one.createConsumer(NEWS);
        other.createProducer().send(NEWS, "rain").send(replies, "yes");
        assertThat(JmsTest.drain(news)).containsExactly("rain");
        assertThat(JmsTest.drain(one.createConsumer(replies))).containsExactly("yes");
    }

    @Test
    void aSubscriptionCannotBeRemovedUnderAnotherNodesConsumer() {
        JMSConsumer consumer = one.createSharedDurableConsumer(NEWS, "feed");
        assertThatThrownBy(() -> other.unsubscribe("feed")).hasMessageContaining("has a consumer");
        consumer.close();
        other.unsubscribe("feed");
        assertThatThrownBy(() -> one.unsubscribe("feed")).isInstanceOf(InvalidDestinationRuntimeException.class);
    }
}
