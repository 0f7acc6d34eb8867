package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.testing.CappedHeap;
import dev.parley.testing.Heap;
import jakarta.jms.BytesMessage;
import jakarta.jms.InvalidSelectorRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Queue;
import jakarta.jms.TransactionRolledBackRuntimeException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

@CappedHeap
class JmsLimitsTest extends JmsTest {

    private static final int LARGEST_BODY = 64 << 20;

    @Test
    void aBodyGoesAtTheLimitAndIsRefusedPastIt() throws JMSException {
        assertRefused(JMSRuntimeException.class, () -> context.createProducer().send(ORDERS, ofSize(LARGEST_BODY + 1)))
                .hasMessageContaining("the limit is 67108864");

        context.createProducer().send(ORDERS, ofSize(LARGEST_BODY));

        assertThat(((BytesMessage) next(ORDERS)).getBodyLength()).isEqualTo(LARGEST_BODY);
    }

    @Test
    void propertiesAreBoundedAndTheWorstPatternMatchesTheLongest() {
        assertRefused(
                        JMSRuntimeException.class,
                        () -> context.createProducer()
                                .setProperty("p", "a".repeat(65_536))
                                .send(ORDERS, "refused"))
                .hasMessageContaining("the limit is 65536");
        context.createProducer().setProperty("p", "a".repeat(65_000)).send(ORDERS, "long");

        assertSelects("p NOT LIKE '" + "%a".repeat(3999) + "%b'", "long");
        assertInvalid("p LIKE '" + "%".repeat(8000) + "' OR p LIKE 'a'", "more than 8000 characters");
    }

    @Test
    void aSelectorWorksAtItsDepthAndLength() {
        send(ORDERS, "deep");
        assertSelects("(".repeat(100) + "TRUE" + ")".repeat(100), "deep");
        for (String opening : List.of("(", "NOT ", "-")) {
            assertInvalid(opening.repeat(101) + "p", "more than 100 deep");
            assertInvalid(opening.repeat(100_000) + "p", "more than 100 deep");
        }
        send(ORDERS, "long");
        String longest = "1+".repeat(249_998) + "1>0 ";
        assertSelects(longest, "long");
        assertInvalid(longest + " ", "500001 characters, and the limit is 500000");
    }

    @Test
    void aLargeBodyIsNotCopiedForEachSubscription() {
        int size = 3 << 20;
        for (int i = 0; i < 100; i++) {
            context.createSharedDurableConsumer(NEWS, "s" + i).close();
        }

        assertThat(Heap.allocatedBy(() -> context.createProducer().send(NEWS, new byte[size])))
                .isLessThan(10L * size);

        for (String name : List.of("s0", "s99")) {
            assertThat(context.createSharedDurableConsumer(NEWS, name).receiveBody(byte[].class, PATIENCE).length)
                    .isEqualTo(size);
        }
    }

    @Test
    void aSessionCannotCommitAMessageThatItHadNoMemoryToReturn() {
        send(ORDERS, "small", "x".repeat(40 << 20));
        JMSContext transacted = context(JMSContext.SESSION_TRANSACTED);
        JMSConsumer consumer = transacted.createConsumer(ORDERS);
        consumer.receive(PATIENCE);

        // There is room for the body, but not for its text as well.
        Heap.withFree(
                60, () -> assertThatThrownBy(() -> consumer.receive(PATIENCE)).isInstanceOf(OutOfMemoryError.class));

        assertRefused(TransactionRolledBackRuntimeException.class, transacted::commit);
        assertThat(broker.engine().views().queue("orders").withoutBodies().stream())
                .hasSize(2)
                .allMatch(message -> message.failures() == 0);
    }

    private BytesMessage ofSize(int bytes) throws JMSException {
        BytesMessage message = context.createBytesMessage();
        message.writeBytes(new byte[bytes]);
        return message;
    }

    private void assertSelects(String selector, String text) {
        try (var consumer = context.createConsumer(ORDERS, selector)) {
            assertThat(consumer.receiveBody(String.class, PATIENCE)).isEqualTo(text);
        }
    }

    private void assertInvalid(String selector, String reason) {
        assertRefused(InvalidSelectorRuntimeException.class, () -> context.createConsumer(ORDERS, selector))
                .hasMessageContaining(reason);
    }

    @Test
    void aTransactionThatFillsTheHeapWithSmallMessagesIsRolledBack() {
        send(ORDERS, "job");
        JMSContext working = context(JMSContext.SESSION_TRANSACTED);
        assertThat(working.createConsumer(ORDERS).receiveBody(String.class)).isEqualTo("job");
        Queue results = working.createQueue("results");
        JMSProducer producer = working.createProducer();
        byte[] body = new byte[4_000];

        Heap.withFree(16, () -> {
            try {
                while (true) {
                    producer.send(results, body);
                }
            } catch (OutOfMemoryError e) {
                working.rollback();
            }
        });

        advance(Duration.ofSeconds(1));
        assertThat(text(next(ORDERS))).isEqualTo("job");
        assertThat(drain(results)).isEmpty();
    }
}
