package dev.parley.jms.message;

import dev.parley.OutgoingMessage;
import dev.parley.engine.message.HeaderKeys;
import dev.parley.engine.message.JmsHeaders;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.jms.destination.Destinations;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.Map;
import java.util.UUID;

/** The header fields that a send sets. Times are milliseconds since the epoch, and an expiration of zero is never.
 *
 * @param fromClient the headers that a remote client has set itself, such as the id. They replace those of the send
 */
public record SendHeaders(
        Destination destination,
        UUID handle,
        int deliveryMode,
        int priority,
        long sentAt,
        long deliveryTime,
        long expiration,
        Map<String, Object> fromClient) {
    public SendHeaders(
            Destination destination,
            UUID handle,
            int deliveryMode,
            int priority,
            long sentAt,
            long deliveryTime,
            long expiration) {
        this(destination, handle, deliveryMode, priority, sentAt, deliveryTime, expiration, Map.of());
    }

    /** Adds a duration to a time. The result stays below the value that means "never" to the engine. */
    public static long after(long now, long millis) {
        return now + Math.min(Math.max(millis, 0), ConversationEndpoint.NEVER - 1 - now);
    }

    public void applyTo(Message message) throws JMSException {
        try {
            message.setJMSDestination(destination);
        } catch (InvalidDestinationException | ClassCastException e) {
            // Some providers' messages accept only their own destinations. The stored destination comes from this
            // record.
        }
        message.setJMSMessageID(HeaderKeys.idOf(handle));
        message.setJMSDeliveryMode(deliveryMode);
        message.setJMSPriority(priority);
        message.setJMSTimestamp(sentAt);
        message.setJMSDeliveryTime(deliveryTime);
        message.setJMSExpiration(expiration);
    }

    public OutgoingMessage addTo(OutgoingMessage message) throws JMSException {
        OutgoingMessage result = message.withHeader(JmsHeaders.DESTINATION, Destinations.encode(destination))
                .withHeader(JmsHeaders.MESSAGE_ID, HeaderKeys.idOf(handle))
                .withHeader(
                        JmsHeaders.DELIVERY_MODE,
                        deliveryMode == DeliveryMode.PERSISTENT ? JmsHeaders.PERSISTENT : JmsHeaders.NON_PERSISTENT)
                .withHeader(JmsHeaders.PRIORITY, priority)
                .withHeader(JmsHeaders.TIMESTAMP, sentAt)
                .withHeader(JmsHeaders.DELIVERY_TIME, deliveryTime)
                .withHeader(JmsHeaders.EXPIRATION, expiration);
        for (Map.Entry<String, Object> header : fromClient.entrySet()) {
            result = result.withHeader(header.getKey(), header.getValue());
        }
        return result;
    }
}
