package dev.parley.broker.tracing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.jms.ParleyQueue;
import dev.parley.jms.ParleyTopic;
import dev.parley.jms.client.ConnectionConfig;
import dev.parley.jms.client.ConnectionSupplier;
import dev.parley.jms.provider.AbstractXAConnectionFactory;
import dev.parley.jms.routing.JmsBroker;
import dev.parley.jms.support.JmsOptions;
import dev.parley.testing.broker.BrokerTest;
import io.opentelemetry.sdk.trace.data.SpanData;
import jakarta.jms.Destination;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JmsTracingTest extends BrokerTest {
    private static final Queue ORDERS = new ParleyQueue("orders");
    private static final Topic NEWS = new ParleyTopic("news");

    private final Spans spans = new Spans();
    private JMSContext jms;

    @BeforeEach
    void trace() {
        spans.record(broker);
        jms = new AbstractXAConnectionFactory() {
            @Override
            protected ConnectionConfig config() {
                return new ConnectionConfig(
                        new JmsBroker(broker, ParleyQueue::new, ParleyTopic::new),
                        () -> ConnectionSupplier.to(broker.connect()),
                        JmsOptions.resolve(Map.of()),
                        false);
            }
        }.createContext();
    }

    @AfterEach
    void closeContext() {
        jms.close();
    }

    @Test
    void aListenerThatForwardsTheSameMessageToATopicContinuesItsTrace() {
        try (JMSContext listening = jms.createContext(JMSContext.AUTO_ACKNOWLEDGE)) {
            List<JMSConsumer> subscribers = List.of(jms.createConsumer(NEWS), jms.createConsumer(NEWS));
            listening
                    .createConsumer(ORDERS)
                    .setMessageListener(message -> listening.createProducer().send(NEWS, message));

            jms.createProducer().send(ORDERS, "secret");
            subscribers.forEach(subscriber -> subscriber.receive(PATIENCE.toMillis()));

            String publish = "send orders > process orders > send news";
            spans.awaitPaths(
                    "send orders",
                    "send orders > process orders",
                    publish,
                    publish + " > receive news",
                    publish + " > receive news");
            assertThat(spans.all().toString()).doesNotContain("secret");
        }
    }

    @Test
    void aTemporaryQueueIsNoPartOfASpansName() throws Exception {
        Destination replies = jms.createTemporaryQueue();
        jms.createProducer().setJMSCorrelationID("c1").send(replies, "a");

        Message received = jms.createConsumer(replies).receive(PATIENCE.toMillis());

        spans.awaitPaths("send", "send > receive");
        for (SpanData span : spans.all()) {
            assertThat(Spans.attribute(span, "messaging.destination.name")).isEqualTo(replies.toString());
            assertThat(Spans.attribute(span, "messaging.message.id")).isEqualTo(received.getJMSMessageID());
            assertThat(Spans.attribute(span, "messaging.message.conversation_id"))
                    .isEqualTo("c1");
        }
    }

    @Test
    void aSendOnADialogIsOneSpanThatANativeListenerContinues() {
        listen(Map.of(), delivery -> {});

        jms.createProducer().setJMSType("Request").send(new ParleyQueue("Server?from=Client&contract=Talk"), "a");

        spans.awaitPaths("send Server", "send Server > process Server");
    }

    @Test
    void aListenersFailureIsShownByItsClass() {
        jms.createProducer().send(ORDERS, "a");
        try (JMSContext listening = jms.createContext(JMSContext.CLIENT_ACKNOWLEDGE)) {
            listening.createConsumer(ORDERS).setMessageListener(message -> {
                throw new ArithmeticException("secret");
            });

            assertThat(Spans.attribute(spans.only("process orders"), "error.type"))
                    .isEqualTo("java.lang.ArithmeticException");
            assertThat(spans.all().toString()).doesNotContain("secret");
        }
    }
}
