package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Topic;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Names that are special to Artemis work or are refused, unless the store has them as ordinary names. */
@Tag("every-store")
class ArtemisNamesTest extends JmsTest {

    @Test
    void aFeatureThatParleyLacksIsRefusedByName() {
        Map.<Destination, String>of(
                        new ParleyTopic("news.#"), "wildcard",
                        new ParleyTopic("jms.topic.*.sport"), "wildcard",
                        new ParleyQueue("orders.*"), "wildcard",
                        new ParleyQueue("news::desk"), "fully qualified",
                        new ParleyTopic("news::desk"), "fully qualified",
                        new ParleyQueue("orders?exclusive=true"), "no known option",
                        new ParleyQueue("jms.queue.activemq.management"), "management address",
                        new ParleyTopic("activemq.notifications"), "management address")
                .forEach((destination, feature) -> assertRefused(
                                InvalidDestinationRuntimeException.class, () -> context.createConsumer(destination))
                        .hasMessageContaining(feature));
        assertRefused(
                InvalidDestinationRuntimeException.class, () -> send(new ParleyQueue("activemq.management"), "a"));
    }

    @Test
    void aWildcardCharacterInsideAWordIsOrdinary() {
        JMSConsumer consumer = context.createConsumer(new ParleyTopic("jobs.C#"));
        send(new ParleyTopic("jobs.C#"), "a");

        assertThat(drain(consumer)).containsExactly("a");
    }

    @Test
    void wildFlysPrefixesNameTheSameDestinations() {
        JMSConsumer prefixed = context.createConsumer(new ParleyTopic("jms.topic.news"));
        JMSConsumer bare = context.createConsumer(NEWS);
        send(new ParleyQueue("jms.queue.orders"), "a");
        send(ORDERS, "b");
        send(new ParleyTopic("jms.topic.news"), "c");
        send(NEWS, "d");

        assertThat(drain(new ParleyQueue("jms.queue.orders"))).containsExactly("a", "b");
        assertThat(List.of(drain(prefixed), drain(bare))).containsOnly(List.of("c", "d"));
    }

    @Test
    void whatTheStoreHoldsUnderSuchANameKeepsItsMessages() {
        JMSContext earlier = keep(factory(Map.of("literalNames", "true"), false).createContext());
        for (String name : List.of("news.#", "news::desk", "jms.topic.news")) {
            Topic topic = new ParleyTopic(name);
            earlier.createSharedDurableConsumer(topic, name).close();
            earlier.createProducer()
                    .send(topic, "before")
                    .send(new ParleyQueue(name.replace("topic", "queue")), "queued");
            send(topic, "after");
            send(NEWS, "another topic");

            assertThat(drain(context.createSharedDurableConsumer(topic, name))).containsExactly("before", "after");
            assertThat(drain(new ParleyQueue(name.replace("topic", "queue")))).containsExactly("queued");
        }
    }
}
