package dev.parley.amqp.message;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.message.Envelope;
import dev.parley.engine.message.JmsHeaders;
import dev.parley.engine.model.Content;
import dev.parley.jms.destination.Destinations;
import dev.parley.jms.message.AllowedClasses;
import dev.parley.jms.message.JmsMessage;
import dev.parley.jms.message.ReceiveContext;
import dev.parley.jms.routing.MessageSource;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.TextMessage;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import org.apache.qpid.proton.amqp.UnsignedByte;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.amqp.messaging.Properties;

/** Encodes stored messages for an AMQP client. One that an AMQP client has sent differs only in what the broker has changed. */
@SuppressWarnings("JavaUtilDate") // Proton's type for a timestamp.
public final class OutgoingMessages {
    /** Only the objects that an AMQP value became are ever read, and those have the JDK's classes. */
    public static final ReceiveContext RECEIVING = new ReceiveContext(
            new AllowedClasses(List.of(), OutgoingMessages.class.getClassLoader()), () -> {}, Addresses.DESTINATIONS);

    private OutgoingMessages() {}

    public static byte[] encode(MessageSource.Taken taken, SectionCodec codec, long now) throws JMSException {
        JmsMessage message = taken.message();
        Content content = taken.received().message().content();
        Optional<Original> original = Original.in(Envelope.of(content).headers(), codec);
        Metadata metadata = original.isPresent() ? original.get().metadata() : metadataOf(message);
        JmsFields.copy(message, metadata);
        metadata.header()
                .setDeliveryCount(UnsignedInteger.valueOf(taken.received().deliveries() - 1));
        metadata.header().setFirstAcquirer(null);
        if (message.getJMSExpiration() <= now || message.propertyExists(JmsHeaders.DEAD_LETTER + "At")) {
            removeExpiry(metadata);
        }
        OutgoingBody body = new OutgoingBody(message, content.body());
        boolean isFlat = message instanceof TextMessage || message instanceof BytesMessage;
        return LargeStructures.convert(isFlat ? 0 : content.size(), () -> {
            Optional<List<?>> asSent = original.flatMap(sent -> body.sectionsAs(sent.form(), metadata, codec));
            return codec.encode(metadata.around(asSent.isPresent() ? asSent.get() : body.sections(metadata)));
        });
    }

    /** The fields that a JMS send sets. */
    private static Metadata metadataOf(JmsMessage message) throws JMSException {
        Metadata metadata = new Metadata();
        metadata.header().setDurable(message.getJMSDeliveryMode() == DeliveryMode.PERSISTENT);
        metadata.header().setPriority(UnsignedByte.valueOf((byte) message.getJMSPriority()));
        Properties properties = metadata.changeProperties();
        properties.setMessageId(MessageIds.toAmqp(requireNonNull(message.getJMSMessageID())));
        properties.setCreationTime(new Date(message.getJMSTimestamp()));
        Destination destination = requireNonNull(message.getJMSDestination());
        properties.setTo(Destinations.nameOf(destination));
        metadata.annotate(IncomingMessage.DESTINATION_TYPE, Addresses.typeOf(destination));
        if (message.getJMSExpiration() != 0) {
            properties.setAbsoluteExpiryTime(new Date(message.getJMSExpiration()));
        }
        if (message.getJMSDeliveryTime() > message.getJMSTimestamp()) {
            metadata.annotate(IncomingMessage.DELIVERY_TIME, message.getJMSDeliveryTime());
        }
        return metadata;
    }

    /** A dead letter no longer expires, nor does one that was replayed after its time, and a client would discard it if it still said so. */
    private static void removeExpiry(Metadata metadata) {
        metadata.header().setTtl(null);
        Date expiry = metadata.properties().getAbsoluteExpiryTime();
        if (expiry != null && expiry.getTime() > 0) {
            metadata.changeProperties().setAbsoluteExpiryTime(null);
        }
    }
}
