package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.InvalidSelectorRuntimeException;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageFormatRuntimeException;
import jakarta.jms.Queue;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The message properties, selectors and session modes of applications that were written for Artemis. */
@Tag("every-store")
class ArtemisPropertiesTest extends JmsTest {
    private static final String SCHEDULED = "_AMQ_SCHED_DELIVERY";
    private static final String DUPLICATE = "_AMQ_DUPL_ID";
    private static final Queue ARCHIVE = new ParleyQueue("archive");

    @Test
    void aScheduledMessageWaitsForItsTimeAndIsThenForwardedAtOnce() throws JMSException {
        long due = System.currentTimeMillis() + Duration.ofHours(1).toMillis();
        context.createProducer().setProperty(SCHEDULED, due).send(ORDERS, "later");
        context.createProducer().setProperty(SCHEDULED, Long.MIN_VALUE).send(ORDERS, "overdue");
        assertThat(drain(ORDERS)).containsExactly("overdue");

        advance(Duration.ofHours(1));
        Message received = next(ORDERS);
        assertThat(List.of(received.getJMSDeliveryTime(), received.getLongProperty(SCHEDULED)))
                .containsOnly(due);

        context.createProducer().send(ARCHIVE, received);
        assertThat(drain(ARCHIVE)).containsExactly("later");
    }

    @Test
    void theProducersDelayOverridesTheSchedule() throws JMSException {
        Message message = context.createMessage();
        context.createProducer()
                .setProperty(SCHEDULED, Long.MAX_VALUE)
                .setDeliveryDelay(5000)
                .send(ORDERS, message);

        assertThat(message.getJMSDeliveryTime() - message.getJMSTimestamp()).isEqualTo(5000);
    }

    @Test
    void aDuplicateIdStaysOnTheMessageAndHoldsInEachQueue() throws JMSException {
        context.createProducer()
                .setProperty(DUPLICATE, "7")
                .send(ORDERS, "first")
                .send(ORDERS, "again");
        Message received = next(ORDERS);
        assertThat(received.getStringProperty(DUPLICATE)).isEqualTo("7");

        context.createProducer().send(ORDERS, received).send(ARCHIVE, received).send(ARCHIVE, received);

        assertThat(drain(ORDERS)).isEmpty();
        assertThat(drain(ARCHIVE)).containsExactly("first");
    }

    @Test
    void aDuplicateIdMayBeLongerThanAKey() {
        for (String end : List.of("a", "b", "a")) {
            context.createProducer()
                    .setProperty(DUPLICATE, "x".repeat(300) + end)
                    .send(ORDERS, end);
        }
        assertThat(drain(ORDERS)).containsExactly("a", "b");
    }

    @Test
    void artemisGroupIdMakesAGroupThatClosingDoesNotDisturb() throws JMSException {
        context.createProducer()
                .setProperty("_AMQ_GROUP_ID", "g")
                .setProperty("JMSXGroupSeq", -1)
                .send(ORDERS, "a")
                .send(ORDERS, "b");
        JMSContext holder = context(JMSContext.SESSION_TRANSACTED);

        assertThat(holder.createConsumer(ORDERS).receive(PATIENCE).getStringProperty("JMSXGroupID"))
                .isEqualTo("g");
        assertThat(drain(ORDERS)).isEmpty();
        holder.commit();
        assertThat(text(next(ORDERS))).isEqualTo("b");
    }

    @Test
    void whatCannotBeHonouredIsRefusedByName() throws IOException {
        defineServices();
        Queue dialog = context.createQueue("Server?from=Client&contract=Talk");
        Map.of("_AMQ_LVQ_NAME", ORDERS, SCHEDULED, ORDERS, DUPLICATE, dialog)
                .forEach((property, to) -> assertRefused(
                                MessageFormatRuntimeException.class,
                                () -> context.createProducer()
                                        .setProperty(property, "soon")
                                        .send(to, "a"))
                        .hasMessageContaining(property));
        for (String stream : List.of("JMS_AMQ_InputStream", "JMS_AMQ_OutputStream", "JMS_AMQ_SaveStream")) {
            assertRefused(
                            MessageFormatException.class,
                            () -> context.createBytesMessage().setObjectProperty(stream, new Object()))
                    .hasMessageContainingAll(stream, "streamed body");
        }
        assertRefused(InvalidSelectorRuntimeException.class, () -> context.createConsumer(ORDERS, "AMQPriority > 4"))
                .hasMessageContainingAll("AMQPriority at position 1", "Use JMSPriority");
        for (String selector : List.of("XPATH '/a'", "hyphenated_props:a-b = 1", "convert_string_expressions:a > 1")) {
            assertRefused(InvalidSelectorRuntimeException.class, () -> context.createConsumer(ORDERS, selector));
        }
        for (boolean managed : List.of(false, true)) {
            Map.of(100, "PRE_ACKNOWLEDGE", 101, "INDIVIDUAL_ACKNOWLEDGE")
                    .forEach((mode, name) -> assertRefused(
                                    JMSRuntimeException.class,
                                    () -> factory(Map.of(), managed).createContext(mode))
                            .hasMessageContaining(name));
        }
        assertThat(drain(ORDERS)).isEmpty();
    }
}
