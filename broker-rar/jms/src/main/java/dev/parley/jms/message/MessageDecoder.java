package dev.parley.jms.message;

import static java.util.Objects.requireNonNullElse;

import dev.parley.BrokerException;
import dev.parley.DialogError;
import dev.parley.MessageKind;
import dev.parley.Validation;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.message.JmsHeaders;
import dev.parley.engine.message.LogIds;
import dev.parley.engine.message.Received;
import dev.parley.engine.selector.MessageFields;
import dev.parley.engine.xml.ErrorBody;
import jakarta.jms.DeliveryMode;
import java.io.IOException;
import java.util.Map;

/** Turns what the broker has stored, whoever sent it, into a read-only JMS message. */
public final class MessageDecoder {
    private MessageDecoder() {}

    public static JmsMessage of(Received received, ReceiveContext receiveContext) {
        Map<String, Object> fields = MessageFields.of(received);
        JmsMessage message = withBody(received, receiveContext.classes());
        message.setJMSMessageID(JmsHeaders.text(fields, JmsHeaders.MESSAGE_ID));
        message.setJMSTimestamp(JmsHeaders.number(fields, JmsHeaders.TIMESTAMP));
        message.setJMSCorrelationID(JmsHeaders.text(fields, JmsHeaders.CORRELATION_ID));
        message.setJMSDestination(receiveContext
                .destinations()
                .decode(requireNonNullElse(
                        JmsHeaders.text(fields, JmsHeaders.DESTINATION),
                        received.dialog().service())));
        if (fields.get(JmsHeaders.REPLY_TO) instanceof String replyTo) {
            message.setJMSReplyTo(receiveContext.destinations().decode(replyTo));
        }
        message.setJMSDeliveryMode(
                JmsHeaders.NON_PERSISTENT.equals(fields.get(JmsHeaders.DELIVERY_MODE))
                        ? DeliveryMode.NON_PERSISTENT
                        : DeliveryMode.PERSISTENT);
        message.setJMSType(JmsHeaders.text(fields, JmsHeaders.TYPE));
        message.setJMSExpiration(JmsHeaders.number(fields, JmsHeaders.EXPIRATION));
        message.setJMSDeliveryTime(JmsHeaders.number(fields, JmsHeaders.DELIVERY_TIME));
        message.setJMSPriority((int) JmsHeaders.number(fields, JmsHeaders.PRIORITY));
        message.setJMSRedelivered(received.deliveries() > 1);
        fields.keySet().removeIf(JmsHeaders::isField);
        fields.forEach(message::setProviderProperty);
        if (received.message().kind() == MessageKind.ERROR) {
            DialogError error = ErrorBody.read(received.message().content().body());
            message.setProviderProperty(JmsHeaders.OWN + "ErrorCode", error.code());
            message.setProviderProperty(JmsHeaders.OWN + "ErrorDescription", error.description());
        }
        message.deliver(receiveContext.acknowledgement(), LogIds.of(received));
        return message;
    }

    private static JmsMessage withBody(Received received, AllowedClasses classes) {
        Envelope envelope = Envelope.of(received.message().content());
        byte[] body = received.message().content().body();
        Validation validation = received.message().label().validation();
        boolean text = envelope.encoding().text() || (body.length > 0 && validation != Validation.NONE);
        try {
            return switch (BodyKind.of(envelope.headers()).orElse(text ? BodyKind.TEXT : BodyKind.BYTES)) {
                case NONE -> body.length == 0 ? new JmsMessage() : new JmsBytesMessage(body);
                case TEXT -> new JmsTextMessage(Envelope.textOf(received.message()));
                case NULL_TEXT -> body.length == 0 ? new JmsTextMessage(null) : new JmsBytesMessage(body);
                case BYTES -> new JmsBytesMessage(body);
                case MAP -> JmsMapMessage.decode(body);
                case STREAM -> new JmsStreamMessage(ValueCodec.decode(body));
                case OBJECT -> new JmsObjectMessage(body, classes);
            };
        } catch (IOException | BrokerException e) {
            // The body does not match its header: a sender that does not use JMS has copied the headers of a JMS
            // message.
            return new JmsBytesMessage(body);
        }
    }
}
