package dev.parley.amqp.message;

import dev.parley.amqp.message.SectionCodec.Encoded;
import dev.parley.engine.message.JmsHeaders;
import dev.parley.jms.message.ArtemisProperties;
import dev.parley.jms.message.JmsMessage;
import dev.parley.jms.message.SendHeaders;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.messaging.Header;
import org.apache.qpid.proton.amqp.messaging.Properties;
import org.jspecify.annotations.Nullable;

/** A message from an AMQP client, as a JMS message and the headers of its send. */
public final class IncomingMessage {
    static final Symbol DESTINATION_TYPE = Symbol.valueOf("x-opt-jms-dest");
    static final Symbol DELIVERY_TIME = Symbol.valueOf("x-opt-delivery-time");
    private static final Symbol DELIVERY_DELAY = Symbol.valueOf("x-opt-delivery-delay");
    private static final int HIGHEST_PRIORITY = 9;

    private final Metadata metadata;
    private final JmsMessage message;
    private final String original;

    /** {@code largestStructure} is the most bytes of a body that is a list or a map. */
    public IncomingMessage(byte[] encoded, SectionCodec codec, int largestStructure) throws JMSException {
        List<Encoded> sections = codec.split(encoded);
        metadata = Metadata.of(sections, codec);
        IncomingBody body =
                IncomingBody.of(sections.stream().filter(Encoded::isBody).toList(), metadata, codec, largestStructure);
        message = body.message();
        JmsFields.copy(metadata, message);
        original = new Original(body.form(), metadata).toHeader(codec);
    }

    public JmsMessage message() {
        return message;
    }

    /** Where the message itself says that it goes, for a link with no address. */
    public Destination destination() throws InvalidDestinationException {
        String to = metadata.properties().getTo();
        if (to == null || to.isBlank()) {
            throw new InvalidDestinationException(
                    "Neither the link nor the message has an address. Give the link a target, or set the message's 'to'.");
        }
        return Addresses.of(to, metadata.annotation(DESTINATION_TYPE));
    }

    public SendHeaders headers(Destination destination, UUID handle, long now) throws JMSException {
        Header header = metadata.header();
        Properties properties = metadata.properties();
        Map<String, Object> fromClient = new LinkedHashMap<>();
        if (properties.getMessageId() != null) {
            fromClient.put(JmsHeaders.MESSAGE_ID, MessageIds.toMessageId(properties.getMessageId()));
        }
        if (millis(properties.getCreationTime()) > 0) {
            fromClient.put(JmsHeaders.TIMESTAMP, millis(properties.getCreationTime()));
        }
        fromClient.put(JmsHeaders.AMQP, original);
        return new SendHeaders(
                destination,
                handle,
                Boolean.TRUE.equals(header.getDurable()) ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT,
                header.getPriority() == null
                        ? JmsMessage.DEFAULT_PRIORITY
                        : Math.min(header.getPriority().intValue(), HIGHEST_PRIORITY),
                now,
                SendHeaders.after(now, delay(now)),
                expiration(now),
                fromClient);
    }

    private long delay(long now) throws JMSException {
        long time = millis(annotatedTime(DELIVERY_TIME));
        long delay = time > 0 ? time - now : millis(annotatedTime(DELIVERY_DELAY));
        return delay > 0 ? delay : ArtemisProperties.delayOf(message, now);
    }

    private @Nullable Object annotatedTime(Symbol name) throws MessageFormatException {
        Object time = metadata.annotation(name);
        if (time != null && !(time instanceof Number || time instanceof Date)) {
            throw new MessageFormatException(
                    "The annotation '%s' is '%s'. Give a number of milliseconds.".formatted(name, time));
        }
        return time;
    }

    private long expiration(long now) {
        long absolute = millis(metadata.properties().getAbsoluteExpiryTime());
        long timeToLive = millis(metadata.header().getTtl());
        return absolute > 0 ? SendHeaders.after(0, absolute) : timeToLive > 0 ? SendHeaders.after(now, timeToLive) : 0;
    }

    /** 0 for none, which is also what Proton's clients send for none. */
    @SuppressWarnings("JavaUtilDate") // Proton's type for a timestamp.
    private static long millis(@Nullable Object time) {
        return time instanceof Date date ? date.getTime() : time instanceof Number number ? number.longValue() : 0;
    }
}
