package dev.parley.amqp.message;

import dev.parley.jms.message.JmsBytesMessage;
import dev.parley.jms.message.JmsMapMessage;
import dev.parley.jms.message.JmsMessage;
import dev.parley.jms.message.JmsObjectMessage;
import dev.parley.jms.message.JmsStreamMessage;
import dev.parley.jms.message.JmsTextMessage;
import jakarta.jms.BytesMessage;
import jakarta.jms.MapMessage;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import org.apache.qpid.proton.amqp.Symbol;
import org.jspecify.annotations.Nullable;

/** The types of JMS message, in the order of their numbers in the annotation {@link #ANNOTATION}. */
enum JmsType {
    PLAIN,
    OBJECT,
    MAP,
    BYTES,
    STREAM,
    TEXT;

    static final Symbol ANNOTATION = Symbol.valueOf("x-opt-jms-msg-type");

    /** Null unless the sender has named one. */
    static @Nullable JmsType namedIn(Metadata amqp) {
        return amqp.annotation(ANNOTATION) instanceof Byte number && number >= 0 && number < values().length
                ? values()[number]
                : null;
    }

    static JmsType of(JmsMessage message) {
        if (message instanceof TextMessage) {
            return TEXT;
        } else if (message instanceof BytesMessage) {
            return BYTES;
        } else if (message instanceof MapMessage) {
            return MAP;
        } else if (message instanceof StreamMessage) {
            return STREAM;
        }
        return message instanceof ObjectMessage ? OBJECT : PLAIN;
    }

    @SuppressWarnings("EnumOrdinal") // The constants are declared in the mapping's order.
    byte number() {
        return (byte) ordinal();
    }

    JmsMessage empty() {
        return switch (this) {
            case PLAIN -> new JmsMessage();
            case OBJECT -> new JmsObjectMessage();
            case MAP -> new JmsMapMessage();
            case BYTES -> new JmsBytesMessage();
            case STREAM -> new JmsStreamMessage();
            case TEXT -> new JmsTextMessage(null);
        };
    }
}
