package dev.parley.jms.message;

import dev.parley.OutgoingMessage;
import dev.parley.engine.message.JmsHeaders;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.Enumeration;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A message that has waited in another provider, and keeps its id, its times and its properties in Parley. The properties instruct
 * nothing: the other provider has already discarded the duplicates.
 *
 * @param serialised the body if it is an ObjectMessage, whose classes only its application has
 */
@SuppressWarnings("ArrayRecordComponent") // A body can be large, so it is not copied.
public record ImportedMessage(
        Message message,
        byte @Nullable [] serialised,
        @Nullable Destination replyTo) {
    private static final int HIGHEST_PRIORITY = 9;

    public SendHeaders headers(Destination destination, UUID handle, long now) throws JMSException {
        long sentAt = message.getJMSTimestamp();
        long dueAt = message.getJMSDeliveryTime();
        return new SendHeaders(
                destination,
                handle,
                DeliveryMode.PERSISTENT,
                Math.max(0, Math.min(message.getJMSPriority(), HIGHEST_PRIORITY)),
                sentAt,
                dueAt > now ? dueAt : sentAt,
                message.getJMSExpiration());
    }

    public OutgoingMessage encode(SendHeaders headers) throws JMSException {
        OutgoingMessage outgoing = headers.addTo(MessageEncoder.of(withoutProperties()));
        for (Enumeration<?> names = message.getPropertyNames(); names.hasMoreElements(); ) {
            String name = (String) names.nextElement();
            Object value = message.getObjectProperty(name);
            if (value != null && JmsHeaders.isSent(name)) {
                outgoing = outgoing.withHeader(name, asProperty(value));
            }
        }
        String id = message.getJMSMessageID();
        return id == null ? outgoing : outgoing.withHeader(JmsHeaders.MESSAGE_ID, id);
    }

    private JmsMessage withoutProperties() throws JMSException {
        JmsMessage own = serialised == null
                ? MessageEncoder.withOwnBody(message)
                : new JmsObjectMessage(serialised, AllowedClasses.ANY);
        own.setJMSType(message.getJMSType());
        own.setJMSReplyTo(replyTo);
        own.setJMSCorrelationID(message.getJMSCorrelationID());
        if (own.getJMSCorrelationID() == null) {
            own.setJMSCorrelationIDAsBytes(message.getJMSCorrelationIDAsBytes());
        }
        return own;
    }

    /** Artemis has properties of types that JMS does not allow. */
    private static Object asProperty(Object value) {
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        return TypeConversions.isProperty(value) ? value : value.toString();
    }
}
