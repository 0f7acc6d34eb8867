package dev.parley.jms.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.OutgoingMessage;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.message.JmsHeaders;
import dev.parley.jms.destination.Destinations;
import jakarta.jms.BytesMessage;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageNotWriteableException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns a message, ours or another provider's, into what the broker stores. */
public final class MessageEncoder {
    private MessageEncoder() {}

    /** Converts everything except the header fields that {@link SendHeaders} adds. */
    public static OutgoingMessage of(Message message) throws JMSException {
        OutgoingMessage outgoing = withOwnBody(message).payload(MessageType.DEFAULT.name());
        for (Map.Entry<String, @Nullable Object> header : headersOf(message).entrySet()) {
            Object value = header.getValue();
            if (value != null) {
                outgoing = outgoing.withHeader(header.getKey(), value);
            }
        }
        String own = message.getStringProperty(JmsHeaders.DEDUPLICATION_KEY);
        String key = own != null ? own : ArtemisProperties.deduplicationKeyOf(message);
        return key == null ? outgoing : outgoing.withDeduplicationKey(key);
    }

    /** The same message under another message type. */
    public static OutgoingMessage retype(OutgoingMessage message, String type) {
        OutgoingMessage typed = message.isText()
                ? OutgoingMessage.of(type, new String(message.body(), UTF_8))
                : OutgoingMessage.of(type, message.body());
        for (Map.Entry<String, Object> header : message.headers().entrySet()) {
            typed = typed.withHeader(header.getKey(), header.getValue());
        }
        return message.deduplicationKey().map(typed::withDeduplicationKey).orElse(typed);
    }

    /** Whether the message was a plain Message, which has no body. */
    public static boolean isBare(OutgoingMessage message) {
        return BodyKind.of(message.headers()).equals(Optional.of(BodyKind.NONE));
    }

    /** Records on a sent message the handle of the dialog that it opened, even if its properties are read-only. */
    public static void noteHandle(Message message, UUID handle) throws JMSException {
        if (message instanceof JmsMessage own) {
            own.setProviderProperty(JmsHeaders.HANDLE, handle.toString());
            return;
        }
        try {
            message.setStringProperty(JmsHeaders.HANDLE, handle.toString());
        } catch (MessageNotWriteableException e) {
            // The message has been sent, so the send must not fail now. The replies carry the handle too.
        }
    }

    private static Map<String, @Nullable Object> headersOf(Message message) throws JMSException {
        Map<String, @Nullable Object> headers = new LinkedHashMap<>();
        Destination replyTo = message.getJMSReplyTo();
        headers.put(JmsHeaders.CORRELATION_ID, message.getJMSCorrelationID());
        headers.put(JmsHeaders.REPLY_TO, replyTo == null ? null : Destinations.encode(replyTo));
        headers.put(JmsHeaders.TYPE, message.getJMSType());
        for (Enumeration<?> names = message.getPropertyNames(); names.hasMoreElements(); ) {
            String name = (String) names.nextElement();
            if (JmsHeaders.isSent(name)) {
                headers.put(name, message.getObjectProperty(name));
            }
        }
        ArtemisProperties.translate(headers);
        return headers;
    }

    static JmsMessage withOwnBody(Message message) throws JMSException {
        if (message instanceof JmsMessage own) {
            return own;
        } else if (message instanceof TextMessage text) {
            return new JmsTextMessage(text.getText());
        } else if (message instanceof BytesMessage bytes) {
            return JmsBytesMessage.copyOf(bytes);
        } else if (message instanceof MapMessage map) {
            return JmsMapMessage.copyOf(map);
        } else if (message instanceof StreamMessage stream) {
            return JmsStreamMessage.copyOf(stream);
        } else if (message instanceof ObjectMessage object) {
            JmsObjectMessage copy = new JmsObjectMessage();
            copy.setObject(object.getObject());
            return copy;
        }
        return new JmsMessage();
    }
}
