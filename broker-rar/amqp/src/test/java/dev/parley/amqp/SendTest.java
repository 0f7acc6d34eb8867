package dev.parley.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.ResourceAllocationRuntimeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.qpid.jms.JmsQueue;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.MessageAnnotations;
import org.apache.qpid.proton.amqp.messaging.Rejected;
import org.apache.qpid.proton.engine.Delivery;
import org.apache.qpid.proton.engine.Receiver;
import org.apache.qpid.proton.engine.Sender;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("every-store")
class SendTest extends AmqpTest {
    @Test
    void sendsThatComeTogetherAreStoredInOrderAndEachHasItsOwnOutcome() {
        RawClient client = raw();
        Sender link = client.sender("orders");
        List<Delivery> deliveries = new ArrayList<>();

        for (String text : numbered("m", 500)) {
            deliveries.add(client.start(
                    link, text.equals("m250") ? new byte[] {9} : RawClient.encode(RawClient.text(text)), null));
        }

        assertThat(deliveries.stream()
                        .map(client::outcomeOf)
                        .map(Accepted.class::isInstance)
                        .toList()
                        .indexOf(false))
                .isEqualTo(250);
        assertThat(waiting(ORDERS))
                .isEqualTo(Stream.of(numbered("m", 500))
                        .filter(text -> !text.equals("m250"))
                        .toList());
    }

    @Test
    void aFullQueueRejectsASendWithTheBrokersMessage() {
        send(ORDERS, "first");
        broker.definitions().execute("ALTER QUEUE orders WITH MAX_MESSAGES = 1");
        JMSProducer producer = remote(JMSContext.AUTO_ACKNOWLEDGE).createProducer();

        assertThatThrownBy(() -> producer.send(ORDERS, "second"))
                .isInstanceOf(ResourceAllocationRuntimeException.class)
                .hasMessageContaining("is full: it has MAX_MESSAGES = 1");

        next(ORDERS);
        producer.send(ORDERS, "third");
        assertThat(waiting(ORDERS)).containsExactly("third");
    }

    @Test
    void aFullQueueHoldsBackTheSendsThatCannotBeRejected() {
        send(ORDERS, "first");
        broker.definitions().execute("ALTER QUEUE orders WITH MAX_MESSAGES = 2");
        JMSProducer producer = remote(JMSContext.AUTO_ACKNOWLEDGE, "jms.presettlePolicy.presettleProducers=true")
                .createProducer();

        Stream.of(numbered("m", 5)).forEach(text -> producer.send(ORDERS, text));

        assertThat(texts(local.createConsumer(ORDERS), 6)).containsExactly("first", "m0", "m1", "m2", "m3", "m4");
    }

    @Test
    void aClientWhosePresettledSendsWaitIsStillHeardAndIsToldIfItLeavesFirst() {
        send(ORDERS, "first");
        broker.definitions().execute("ALTER QUEUE orders WITH MAX_MESSAGES = 1");
        RawClient client = raw();
        Sender link = client.sender("orders");
        for (String text : numbered("x".repeat(100_000), 4)) {
            client.start(link, RawClient.encode(RawClient.text(text)), null).settle();
        }

        Receiver receiver = client.receiver("orders", 1);
        client.accept(client.next(receiver));
        await().until(() -> waiting(ORDERS).equals(List.of("x".repeat(100_000) + 0)));
        client.connection.close();

        assertThat(client.closed(client.connection).getDescription())
                .startsWith("3 presettled messages")
                .contains("are not stored");
    }

    @Test
    void aRefusedSendThatAskedForNoOutcomeClosesItsLink() {
        RawClient client = raw();
        Sender link = client.sender("orders");

        client.start(link, new byte[] {9}, null).settle();

        assertThat(client.closed(link).getDescription()).contains("not valid AMQP");
    }

    @Test
    void aKeyIsTakenOnce() throws Exception {
        JMSProducer producer =
                remote(JMSContext.AUTO_ACKNOWLEDGE).createProducer().setProperty("JMS_SSB_DeduplicationKey", "order 1");

        producer.send(ORDERS, "first").send(ORDERS, "again");

        assertThat(waiting(ORDERS)).containsExactly("first");
        assertThat(next(remote(JMSContext.AUTO_ACKNOWLEDGE).createConsumer(ORDERS))
                        .propertyExists("JMS_SSB_DeduplicationKey"))
                .isFalse();
    }

    @Test
    void aDelayedMessageWaitsAndAnExpiredOneGoes() {
        JMSContext context = remote(JMSContext.AUTO_ACKNOWLEDGE);
        context.createProducer().setDeliveryDelay(600_000).send(ORDERS, "by its time");
        context.createProducer().setTimeToLive(300_000).send(ORDERS, "expires");
        RawClient client = raw();
        var delayed = RawClient.text("by its delay");
        delayed.setMessageAnnotations(new MessageAnnotations(Map.of(Symbol.valueOf("x-opt-delivery-delay"), 700_000)));
        client.send(client.sender("orders"), delayed);
        assertThat(waiting(ORDERS)).containsExactly("expires");

        advance(Duration.ofMinutes(12));

        assertThat(texts(context.createConsumer(ORDERS), 2)).containsExactly("by its time", "by its delay");
        awaitWaiting(ORDERS);
    }

    @Test
    void aMistakenAddressIsRefusedWithItsRemedy() {
        RawClient client = raw();

        assertThat(client.closed(client.sender("orders?From=Web")).getDescription())
                .contains("no known option");
        assertThat(((Rejected) client.send(client.sender((String) null), RawClient.text("lost")))
                        .getError()
                        .getDescription())
                .contains("set the message's 'to'");
        assertThatThrownBy(() ->
                        remote(JMSContext.AUTO_ACKNOWLEDGE).createProducer().send(new JmsQueue(" orders"), "text"))
                .isInstanceOf(InvalidDestinationRuntimeException.class)
                .hasMessageContaining("white space");
    }
}
