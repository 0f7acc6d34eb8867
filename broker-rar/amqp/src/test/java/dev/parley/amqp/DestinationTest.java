package dev.parley.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import jakarta.jms.Destination;
import jakarta.jms.InvalidClientIDRuntimeException;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.TemporaryQueue;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.messaging.Source;
import org.apache.qpid.proton.engine.Receiver;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("every-store")
class DestinationTest extends AmqpTest {
    @Test
    void aDurableSubscriptionIsTheSameThroughJmsAndAmqp() {
        try (JMSContext subscriber = qpid("jms.clientID=shop").createContext()) {
            subscriber.createDurableConsumer(NEWS, "sport", "kind = 'sport'", false);
            assertThatThrownBy(() -> qpid("jms.clientID=shop").createContext())
                    .isInstanceOf(InvalidClientIDRuntimeException.class);
        }
        Stream.of("sport", "weather", "sport")
                .forEach(
                        kind -> local.createProducer().setProperty("kind", kind).send(NEWS, kind));

        try (JMSContext inside = localFactory().createContext()) {
            inside.setClientID("shop");
            assertThat(text(next(inside.createDurableConsumer(NEWS, "sport", "kind = 'sport'", false))))
                    .isEqualTo("sport");
        }
        JMSContext again = remote(JMSContext.AUTO_ACKNOWLEDGE, "jms.clientID=shop");
        try (JMSConsumer consumer = again.createDurableConsumer(NEWS, "sport", "kind = 'sport'", false)) {
            assertThat(text(next(consumer))).isEqualTo("sport");
            assertThat(consumer.receiveNoWait()).isNull();
        }
        again.unsubscribe("sport");

        assertThatThrownBy(() -> again.unsubscribe("sport"))
                .isInstanceOf(InvalidDestinationRuntimeException.class)
                .hasMessageContaining("There is no durable subscription 'sport'");
    }

    @Test
    void theConsumersOfASharedSubscriptionGetEachMessageOnce() {
        JMSContext first = remote(JMSContext.AUTO_ACKNOWLEDGE);
        JMSContext second = remote(JMSContext.AUTO_ACKNOWLEDGE);
        List<String> durable = new CopyOnWriteArrayList<>();
        List<String> passing = new CopyOnWriteArrayList<>();
        List<JMSConsumer> consumers = Stream.of(first, first, second, local)
                .map(context -> context.createSharedDurableConsumer(NEWS, "audit"))
                .toList();
        consumers.forEach(consumer -> consumer.setMessageListener(message -> durable.add(text(message))));
        Stream.of(first, second)
                .forEach(context -> context.createSharedConsumer(NEWS, "cache")
                        .setMessageListener(message -> passing.add(text(message))));

        send(NEWS, numbered("m", 40));

        await().untilAsserted(() -> assertThat(List.of(durable, passing))
                .allSatisfy(got -> assertThat(got).containsExactlyInAnyOrder(numbered("m", 40))));
        JMSContext other = remote(JMSContext.AUTO_ACKNOWLEDGE);
        assertThatThrownBy(() -> other.unsubscribe("audit")).hasMessageContaining("has a consumer");
        consumers.forEach(JMSConsumer::close);
        other.unsubscribe("audit");
        assertThat(broker.engine().catalogs().latest().mailboxes().subscriptionsTo("news"))
                .hasSize(1);
    }

    @Test
    void aSubscriberCanLeaveOutItsOwnMessages() {
        JMSContext context = remote(JMSContext.AUTO_ACKNOWLEDGE);
        JMSConsumer others = context.createConsumer(NEWS, null, true);
        RawClient client = raw();
        Receiver all = client.receiver("topic://news", 5);

        context.createProducer().send(NEWS, "own");
        client.send(client.sender("topic://news"), RawClient.text("other"));

        assertThat(text(next(others))).isEqualTo("other");
        assertThat(List.of(client.next(all).value(), client.next(all).value())).containsExactly("own", "other");
    }

    @Test
    void aTemporaryQueueTakesRepliesAndGoesWithItsConnection() throws Exception {
        JMSContext context = remote(JMSContext.AUTO_ACKNOWLEDGE);
        TemporaryQueue own = context.createTemporaryQueue();
        context.createProducer().setJMSReplyTo(own).send(ORDERS, "request");
        Destination replyTo = next(ORDERS).getJMSReplyTo();

        send(replyTo, "reply");

        assertThat(text(next(context.createConsumer(own)))).isEqualTo("reply");
        RawClient other = raw();
        assertThat(other.closed(other.receiver(own.getQueueName(), 1)).getDescription())
                .contains("another connection's");
        context.close();
        assertThatThrownBy(() -> send(replyTo, "late")).isInstanceOf(InvalidDestinationRuntimeException.class);
    }

    @Test
    void aDynamicSourceIsATemporaryQueueThatGoesWithItsLink() {
        RawClient client = raw();
        Receiver link = client.receiver(null, 1, receiver -> ((Source) receiver.getSource()).setDynamic(true));
        Queue own = local.createQueue(link.getRemoteSource().getAddress());

        send(own, "reply");

        client.accept(client.next(link));
        link.close();
        assertThat(client.closed(link).getDescription()).isNull();
        assertThatThrownBy(() -> send(own, "late")).isInstanceOf(InvalidDestinationRuntimeException.class);
    }

    @Test
    void aSelectorAndABrowserTakeOnlyWhatTheyAskFor() throws Exception {
        send(ORDERS, numbered("a:", 1_100));
        send(ORDERS, "b:1");
        JMSContext context = remote(JMSContext.AUTO_ACKNOWLEDGE);

        Enumeration<?> browsed =
                context.createBrowser(ORDERS, "JMSXGroupID = 'a'").getEnumeration();
        assertThat(Collections.list(browsed).stream().map(message -> text((Message) message)))
                .containsExactly(numbered("a:", 1_100));
        assertThat(text(next(context.createConsumer(ORDERS, "JMSXGroupID = 'b'"))))
                .isEqualTo("b:1");

        awaitWaiting(ORDERS, numbered("a:", 1_100));
    }

    @Test
    void aBrowserIsClosedWhenItsUserLosesThePermission() {
        send(ORDERS, numbered("a", 3));
        broker.definitions()
                .execute(
                        "CREATE LOGIN clerk WITH PASSWORD = 'tea'; CREATE USER clerk FOR LOGIN clerk; GRANT SELECT ON orders TO clerk");
        RawClient client = keep(new RawClient(server.address())).open("clerk", "tea");
        Receiver browser = client.receiver(
                "orders", 1, link -> ((Source) link.getSource()).setDistributionMode(Symbol.valueOf("copy")));
        assertThat(client.next(browser).value()).isEqualTo("a0");

        broker.definitions().execute("REVOKE SELECT ON orders FROM clerk");
        browser.flow(10);

        assertThat(client.closed(browser).getDescription()).contains("clerk", "orders");
        assertThat(browser.current()).isNull();
    }

    @Test
    void anUnknownFilterIsRefused() {
        RawClient client = raw();

        Receiver link = client.receiver(
                "orders",
                1,
                receiver -> ((Source) receiver.getSource()).setFilter(Map.of(Symbol.valueOf("xquery"), "/order")));

        assertThat(client.closed(link).getDescription()).contains("The filter 'xquery' is not supported");
        assertThat(link.getRemoteSource()).isNull();
    }

    @Test
    void theConsumerOfADroppedQueueIsClosed() {
        RawClient client = raw();
        Receiver link = client.receiver("orders", 1);

        broker.definitions().execute("DROP SERVICE orders");

        assertThat(client.closed(link).getDescription()).contains("has been dropped");
    }
}
