package dev.parley.amqp.message;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerException;
import dev.parley.OutgoingMessage;
import dev.parley.jms.ParleyQueue;
import dev.parley.jms.message.MessageEncoder;
import dev.parley.testing.FuzzTarget;
import jakarta.jms.JMSException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.amqp.messaging.AmqpSequence;
import org.apache.qpid.proton.amqp.messaging.AmqpValue;
import org.apache.qpid.proton.amqp.messaging.ApplicationProperties;
import org.apache.qpid.proton.amqp.messaging.Data;
import org.apache.qpid.proton.amqp.messaging.Footer;
import org.apache.qpid.proton.amqp.messaging.Header;
import org.apache.qpid.proton.amqp.messaging.MessageAnnotations;
import org.apache.qpid.proton.amqp.messaging.Properties;

/** The bytes of a message, as a client sends them. */
class MessageFuzzTest extends FuzzTarget {
    private final SectionCodec codec = new SectionCodec();

    @Override
    protected List<byte[]> seeds() {
        Header header = new Header();
        header.setTtl(UnsignedInteger.ONE);
        Properties properties = new Properties();
        properties.setMessageId(new UUID(1, 2));
        properties.setCorrelationId("ID:AMQP_ULONG:1");
        properties.setReplyTo("topic://news");
        properties.setContentType(Symbol.valueOf("text/plain; charset=UTF-16"));
        return Stream.<List<?>>of(
                        List.of(
                                header,
                                new MessageAnnotations(
                                        Map.of(IncomingMessage.DELIVERY_TIME, 1L, JmsType.ANNOTATION, (byte) 5)),
                                properties,
                                new ApplicationProperties(Map.of("count", UnsignedInteger.ONE)),
                                new Data(new Binary(new byte[2])),
                                new Footer(Map.of())),
                        List.of(new AmqpValue(Map.of("lines", List.of(1, "two", new Binary(new byte[1]))))),
                        List.of(new AmqpSequence(List.of('c', 0.5)), new AmqpSequence(List.of((Object)
                                new String[] {"array"}))))
                .map(codec::encode)
                .toList();
    }

    /** What is taken must also go out again. */
    @Override
    protected boolean accepts(byte[] input) throws JMSException {
        IncomingMessage incoming;
        OutgoingMessage stored;
        try {
            incoming = new IncomingMessage(input, codec, 1 << 20);
            stored = incoming.headers(new ParleyQueue("orders"), new UUID(1, 2), 1)
                    .addTo(MessageEncoder.of(incoming.message()));
        } catch (JMSException | BrokerException refusal) {
            return false;
        }
        Original original = Original.in(stored.headers(), codec).orElseThrow();
        JmsFields.copy(incoming.message(), original.metadata());
        List<?> body = new OutgoingBody(incoming.message(), stored.body())
                .sectionsAs(original.form(), original.metadata(), codec)
                .orElseThrow();
        assertThat(codec.split(codec.encode(original.metadata().around(body)))).isNotEmpty();
        return true;
    }
}
