package dev.parley.it.subsystem.backlog;

import jakarta.jms.BytesMessage;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageEOFException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All that an application sees of a message, in words that do not depend on its provider. */
final class Descriptions {
    private static final Set<String> PROVIDERS_OWN = Set.of("JMSXDeliveryCount", "_AMQ_LARGE_SIZE");

    private Descriptions() {}

    static String of(Message message) throws JMSException {
        Map<String, String> properties = new TreeMap<>();
        for (Enumeration<?> names = message.getPropertyNames(); names.hasMoreElements(); ) {
            String name = (String) names.nextElement();
            if (!PROVIDERS_OWN.contains(name) && !name.startsWith("JMS_SSB_")) {
                properties.put(name, value(message.getObjectProperty(name)));
            }
        }
        return "%s at %d priority %d expires %d correlation %s type %s reply %s %s %s"
                .formatted(
                        message.getJMSMessageID(),
                        message.getJMSTimestamp(),
                        message.getJMSPriority(),
                        message.getJMSExpiration(),
                        message.getJMSCorrelationID(),
                        message.getJMSType(),
                        name(message.getJMSReplyTo()),
                        properties,
                        body(message));
    }

    private static String body(Message message) throws JMSException {
        if (message instanceof TextMessage text) {
            return "text " + value(text.getText());
        } else if (message instanceof BytesMessage bytes) {
            byte[] body = new byte[(int) bytes.getBodyLength()];
            bytes.readBytes(body);
            return value(body);
        } else if (message instanceof ObjectMessage object) {
            return "object " + value(object.getObject());
        } else if (message instanceof MapMessage map) {
            Map<String, String> entries = new TreeMap<>();
            for (Enumeration<?> names = map.getMapNames(); names.hasMoreElements(); ) {
                String name = (String) names.nextElement();
                entries.put(name, value(map.getObject(name)));
            }
            return "map " + entries;
        }
        return message instanceof StreamMessage stream ? "stream " + items(stream) : "no body";
    }

    private static List<String> items(StreamMessage stream) throws JMSException {
        List<String> items = new ArrayList<>();
        try {
            while (true) {
                items.add(value(stream.readObject()));
            }
        } catch (MessageEOFException end) {
            return items;
        }
    }

    private static String value(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return bytes.length + " bytes #" + Arrays.hashCode(bytes);
        }
        if (value instanceof String text && text.length() > 100) {
            return text.length() + " characters #" + text.hashCode();
        }
        return value == null ? "null" : value.getClass().getSimpleName() + " " + value;
    }

    /** Artemis shows the prefix of its address in some names. */
    private static String name(@Nullable Destination destination) throws JMSException {
        if (destination instanceof Queue queue) {
            return "queue " + queue.getQueueName().replace("jms.queue.", "");
        }
        return destination instanceof Topic topic
                ? "topic " + topic.getTopicName().replace("jms.topic.", "")
                : "none";
    }
}
