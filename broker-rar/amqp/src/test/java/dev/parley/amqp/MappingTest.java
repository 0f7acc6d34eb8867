package dev.parley.amqp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import java.util.ArrayList;
import java.util.Date;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.amqp.messaging.AmqpValue;
import org.apache.qpid.proton.amqp.messaging.ApplicationProperties;
import org.apache.qpid.proton.amqp.messaging.Data;
import org.apache.qpid.proton.amqp.messaging.Properties;
import org.apache.qpid.proton.engine.Sender;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What passes between AMQP and Parley's own JMS client. */
class MappingTest extends AmqpTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everyTypeOfMessagePasses(boolean fromAmqp) throws Exception {
        JMSContext from = fromAmqp ? remote(JMSContext.AUTO_ACKNOWLEDGE) : local;
        JMSConsumer to = (fromAmqp ? local : remote(JMSContext.AUTO_ACKNOWLEDGE)).createConsumer(ORDERS);
        StreamMessage stream = from.createStreamMessage();
        stream.writeChar('c');
        stream.writeBytes(new byte[] {1});
        stream.writeObject(null);

        from.createProducer()
                .send(ORDERS, "Grüße 🙂")
                .send(ORDERS, new byte[] {0, -1})
                .send(ORDERS, Map.<String, Object>of("short", (short) 1, "bytes", new byte[] {2}))
                .send(ORDERS, new ArrayList<>(List.of(1, 2)))
                .send(ORDERS, stream);
        List<Message> empty = List.of(
                from.createMessage(),
                from.createTextMessage(),
                from.createBytesMessage(),
                from.createMapMessage(),
                from.createObjectMessage(),
                from.createStreamMessage());
        empty.forEach(message -> from.createProducer().send(ORDERS, message));

        assertThat(((TextMessage) next(to)).getText()).isEqualTo("Grüße 🙂");
        assertThat(((BytesMessage) next(to)).getBody(byte[].class)).containsExactly(0, -1);
        MapMessage map = (MapMessage) next(to);
        assertThat(List.of(map.getObject("short"), map.getBytes("bytes")[0])).containsExactly((short) 1, (byte) 2);
        assertThat(((ObjectMessage) next(to)).getObject()).isEqualTo(List.of(1, 2));
        StreamMessage items = (StreamMessage) next(to);
        assertThat(new Object[] {items.readObject(), items.readObject(), items.readObject()})
                .containsExactly('c', new byte[] {1}, null);
        for (Message sent : empty) {
            Message got = next(to);
            assertThat(typesOf(got)).isEqualTo(typesOf(sent));
            assertThat(got instanceof StreamMessage ? null : got.getBody(Object.class))
                    .isNull();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void fieldsAndPropertiesPass(boolean fromAmqp) throws Exception {
        JMSContext from = fromAmqp ? remote(JMSContext.AUTO_ACKNOWLEDGE) : local;
        Map<String, Object> properties = Map.of(
                "truth",
                true,
                "tiny",
                (byte) 1,
                "small",
                (short) 2,
                "number",
                3,
                "big",
                4L,
                "single",
                5f,
                "fraction",
                6d,
                "text",
                "seven",
                "JMSXGroupID",
                "group",
                "JMSXGroupSeq",
                8);
        Message sent = from.createTextMessage("text");
        JMSProducer producer = from.createProducer()
                .setJMSType("type")
                .setJMSCorrelationID("ID:AMQP_ULONG:12")
                .setJMSReplyTo(NEWS)
                .setPriority(8)
                .setTimeToLive(60_000)
                .setDeliveryMode(DeliveryMode.NON_PERSISTENT);
        properties.forEach(producer::setProperty);
        producer.send(ORDERS, sent);

        Message got = next((fromAmqp ? local : remote(JMSContext.AUTO_ACKNOWLEDGE)).createConsumer(ORDERS));

        assertThat(fieldsOf(got)).isEqualTo(fieldsOf(sent));
        Map<String, Object> received = new HashMap<>();
        for (Enumeration<?> names = got.getPropertyNames(); names.hasMoreElements(); ) {
            String name = (String) names.nextElement();
            received.put(name, got.getObjectProperty(name));
        }
        assertThat(received.remove("JMSXDeliveryCount")).isEqualTo(1);
        assertThat(received).isEqualTo(properties);
    }

    @Test
    @SuppressWarnings("JavaUtilDate")
    void whatOtherLanguagesSendBecomesTheNearestThingInJms() throws Exception {
        RawClient client = raw();
        Sender sender = client.sender("orders");
        Properties json = new Properties();
        json.setContentType(Symbol.valueOf("application/json; charset=ISO-8859-1"));
        json.setMessageId("mine");
        Map<String, Object> named =
                Map.of("count", UnsignedInteger.MAX_VALUE, "at", new Date(5), "kind", Symbol.valueOf("big"));

        client.send(
                sender,
                RawClient.encodeSections(List.of(
                        json, new ApplicationProperties(named), new Data(new Binary("\"é\"".getBytes(ISO_8859_1))))));
        client.send(sender, RawClient.encodeSections(List.of(new AmqpValue(Map.of("sku", "A")))));
        client.send(sender, RawClient.encodeSections(List.of(new AmqpValue(Map.of("lines", List.of(1L))))));

        Message text = next(local.createConsumer(ORDERS, "count = 4294967295 AND at = 5 AND kind = 'big'"));
        assertThat(List.of(text(text), text.getJMSMessageID(), text.getStringProperty("JMS_AMQP_CONTENT_TYPE")))
                .containsExactly("\"é\"", "ID:AMQP_NO_PREFIX:mine", "application/json; charset=ISO-8859-1");
        assertThat(((MapMessage) next(ORDERS)).getString("sku")).isEqualTo("A");
        assertThat(((ObjectMessage) next(ORDERS)).getObject()).isEqualTo(Map.of("lines", List.of(1L)));
        local.createProducer().setJMSCorrelationID(text.getJMSMessageID()).send(REPLIES, "reply");
        assertThat(client.next(client.receiver("replies", 1)).message().getCorrelationId())
                .isEqualTo("mine");
    }

    private static List<Object> fieldsOf(Message message) throws JMSException {
        return List.of(
                message.getJMSMessageID(),
                message.getJMSTimestamp(),
                message.getJMSCorrelationID(),
                message.getJMSType(),
                message.getJMSPriority(),
                message.getJMSExpiration(),
                message.getJMSDeliveryMode(),
                ((Queue) message.getJMSDestination()).getQueueName(),
                ((Topic) message.getJMSReplyTo()).getTopicName());
    }

    private static List<Boolean> typesOf(Message message) {
        return Stream.of(
                        TextMessage.class,
                        BytesMessage.class,
                        MapMessage.class,
                        ObjectMessage.class,
                        StreamMessage.class)
                .map(type -> type.isInstance(message))
                .toList();
    }
}
