package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.testing.CappedHeap;
import jakarta.jms.BytesMessage;
import jakarta.jms.InvalidSelectorRuntimeException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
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
}
