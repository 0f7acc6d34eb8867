package dev.parley.amqp.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.engine.message.JmsHeaders;
import dev.parley.jms.destination.Destinations;
import dev.parley.jms.message.JmsMessage;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.amqp.messaging.Properties;
import org.jspecify.annotations.Nullable;

/**
 * The fields that an application sets on a JMS message, by the names of their stored headers, and where AMQP has each.
 * Those that a send sets are not among them.
 */
final class JmsFields {
    static final Symbol REPLY_TO_TYPE = Symbol.valueOf("x-opt-jms-reply-to");

    private static final String USER_ID = "JMSXUserID";
    private static final String CONTENT_TYPE = "JMS_AMQP_CONTENT_TYPE";
    private static final String CONTENT_ENCODING = "JMS_AMQP_CONTENT_ENCODING";
    private static final String REPLY_TO_GROUP_ID = "JMS_AMQP_REPLY_TO_GROUP_ID";

    private JmsFields() {}

    static Map<String, Object> of(Metadata amqp) throws JMSException {
        Map<String, Object> fields = new LinkedHashMap<>();
        amqp.applicationProperties().forEach((name, value) -> {
            if (!name.isEmpty() && !JmsHeaders.isField(name)) {
                put(fields, name, AmqpValues.toProperty(value));
            }
        });
        Properties given = amqp.properties();
        if (given.getCorrelationId() != null) {
            fields.put(JmsHeaders.CORRELATION_ID, MessageIds.toCorrelationId(given.getCorrelationId()));
        }
        if (given.getReplyTo() != null && !given.getReplyTo().isBlank()) {
            fields.put(
                    JmsHeaders.REPLY_TO,
                    Destinations.encode(Addresses.of(given.getReplyTo(), amqp.annotation(REPLY_TO_TYPE))));
        }
        if (given.getUserId() != null && given.getUserId().getLength() > 0) {
            fields.put(USER_ID, new String(AmqpValues.bytesOf(given.getUserId()), UTF_8));
        }
        // Proton's clients send 0 where the application has set none.
        if (given.getGroupSequence() != null && given.getGroupSequence().intValue() != 0) {
            fields.put(JmsHeaders.GROUP_SEQUENCE, given.getGroupSequence().intValue());
        }
        if (given.getContentType() != null && !ContentTypes.isImplied(given.getContentType())) {
            fields.put(CONTENT_TYPE, given.getContentType().toString());
        }
        put(fields, JmsHeaders.TYPE, given.getSubject());
        put(fields, JmsHeaders.GROUP_ID, given.getGroupId());
        put(fields, CONTENT_ENCODING, Objects.toString(given.getContentEncoding(), null));
        put(fields, REPLY_TO_GROUP_ID, given.getReplyToGroupId());
        return fields;
    }

    static Map<String, Object> of(JmsMessage message) throws JMSException {
        Map<String, Object> fields = new LinkedHashMap<>();
        message.propertyNames().forEach(name -> put(fields, name, message.getObjectProperty(name)));
        fields.remove(JmsHeaders.DELIVERY_COUNT);
        Destination replyTo = message.getJMSReplyTo();
        put(fields, JmsHeaders.REPLY_TO, replyTo == null ? null : Destinations.encode(replyTo));
        put(fields, JmsHeaders.CORRELATION_ID, message.getJMSCorrelationID());
        put(fields, JmsHeaders.TYPE, message.getJMSType());
        return fields;
    }

    static void copy(Metadata from, JmsMessage to) throws JMSException {
        for (Map.Entry<String, Object> field : of(from).entrySet()) {
            Object value = field.getValue();
            switch (field.getKey()) {
                case JmsHeaders.CORRELATION_ID -> to.setJMSCorrelationID(value.toString());
                case JmsHeaders.REPLY_TO -> to.setJMSReplyTo(Addresses.decode(value.toString()));
                case JmsHeaders.TYPE -> to.setJMSType(value.toString());
                default -> to.setObjectProperty(field.getKey(), value);
            }
        }
    }

    /** Changes only the fields that differ, so that those of an AMQP sender keep their types. */
    static void copy(JmsMessage from, Metadata to) throws JMSException {
        Map<String, Object> old = of(to);
        for (Map.Entry<String, Object> field : of(from).entrySet()) {
            if (!field.getValue().equals(old.remove(field.getKey()))) {
                set(to, field.getKey(), field.getValue());
            }
        }
        for (String gone : old.keySet()) {
            set(to, gone, null);
        }
    }

    private static void set(Metadata amqp, String name, @Nullable Object value) throws JMSException {
        String text = Objects.toString(value, null);
        switch (name) {
            case JmsHeaders.CORRELATION_ID ->
                amqp.changeProperties().setCorrelationId(text == null ? null : MessageIds.toAmqp(text));
            case JmsHeaders.REPLY_TO -> setReplyTo(amqp, text == null ? null : Addresses.decode(text));
            case JmsHeaders.TYPE -> amqp.changeProperties().setSubject(text);
            case JmsHeaders.GROUP_ID -> amqp.changeProperties().setGroupId(text);
            case JmsHeaders.GROUP_SEQUENCE ->
                amqp.changeProperties()
                        .setGroupSequence(
                                value instanceof Number number ? UnsignedInteger.valueOf(number.intValue()) : null);
            case USER_ID -> amqp.changeProperties().setUserId(text == null ? null : new Binary(text.getBytes(UTF_8)));
            case CONTENT_TYPE -> amqp.changeProperties().setContentType(Symbol.valueOf(text));
            case CONTENT_ENCODING -> amqp.changeProperties().setContentEncoding(Symbol.valueOf(text));
            case REPLY_TO_GROUP_ID -> amqp.changeProperties().setReplyToGroupId(text);
            default -> amqp.setApplicationProperty(name, value);
        }
    }

    private static void setReplyTo(Metadata amqp, @Nullable Destination replyTo) throws JMSException {
        amqp.changeProperties().setReplyTo(replyTo == null ? null : Destinations.nameOf(replyTo));
        if (replyTo != null) {
            amqp.annotate(REPLY_TO_TYPE, Addresses.typeOf(replyTo));
        }
    }

    private static void put(Map<String, Object> fields, String name, @Nullable Object value) {
        if (value != null) {
            fields.put(name, value);
        }
    }
}
