package dev.parley.jms.message;

import static java.util.Objects.requireNonNull;

import dev.parley.OutgoingMessage;
import dev.parley.engine.message.JmsHeaders;
import dev.parley.engine.message.LogIds;
import dev.parley.jms.support.JmsErrors;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotReadableException;
import jakarta.jms.MessageNotWriteableException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A message with properties and no body, and the base of those with one. For one thread at a time. */
public class JmsMessage extends HeaderFields {
    private final Map<String, @Nullable Object> properties = new LinkedHashMap<>();
    private boolean propertiesReadOnly;
    private boolean bodyReadOnly;
    private JmsErrors.@Nullable Action acknowledgement;
    private @Nullable LogIds ids;
    private @Nullable TracedReceipt receipt;

    @Override
    public final void clearProperties() {
        properties.clear();
        propertiesReadOnly = false;
    }

    @Override
    public final boolean propertyExists(String name) {
        return properties.containsKey(name);
    }

    @Override
    public final boolean getBooleanProperty(String name) throws JMSException {
        return TypeConversions.toBoolean(properties.get(name));
    }

    @Override
    public final byte getByteProperty(String name) throws JMSException {
        return TypeConversions.toByte(properties.get(name));
    }

    @Override
    public final short getShortProperty(String name) throws JMSException {
        return TypeConversions.toShort(properties.get(name));
    }

    @Override
    public final int getIntProperty(String name) throws JMSException {
        return TypeConversions.toInt(properties.get(name));
    }

    @Override
    public final long getLongProperty(String name) throws JMSException {
        return TypeConversions.toLong(properties.get(name));
    }

    @Override
    public final float getFloatProperty(String name) throws JMSException {
        return TypeConversions.toFloat(properties.get(name));
    }

    @Override
    public final double getDoubleProperty(String name) throws JMSException {
        return TypeConversions.toDouble(properties.get(name));
    }

    @Override
    public final @Nullable String getStringProperty(String name) throws JMSException {
        return TypeConversions.toText(properties.get(name));
    }

    @Override
    public final @Nullable Object getObjectProperty(String name) {
        return properties.get(name);
    }

    @Override
    public final Enumeration<String> getPropertyNames() {
        return Collections.enumeration(List.copyOf(properties.keySet()));
    }

    /** A view that follows the properties. */
    public final Set<String> propertyNames() {
        return Collections.unmodifiableSet(properties.keySet());
    }

    @Override
    public final void setBooleanProperty(String name, boolean value) throws JMSException {
        setObjectProperty(name, value);
    }

    @Override
    public final void setByteProperty(String name, byte value) throws JMSException {
        setObjectProperty(name, value);
    }

    @Override
    public final void setShortProperty(String name, short value) throws JMSException {
        setObjectProperty(name, value);
    }

    @Override
    public final void setIntProperty(String name, int value) throws JMSException {
        setObjectProperty(name, value);
    }

    @Override
    public final void setLongProperty(String name, long value) throws JMSException {
        setObjectProperty(name, value);
    }

    @Override
    public final void setFloatProperty(String name, float value) throws JMSException {
        setObjectProperty(name, value);
    }

    @Override
    public final void setDoubleProperty(String name, double value) throws JMSException {
        setObjectProperty(name, value);
    }

    @Override
    public final void setStringProperty(String name, @Nullable String value) throws JMSException {
        setObjectProperty(name, value);
    }

    @Override
    public final void setObjectProperty(String name, @Nullable Object value) throws JMSException {
        TypeConversions.name(name);
        ArtemisProperties.refuseStream(name);
        if (propertiesReadOnly) {
            throw new MessageNotWriteableException(
                    "Property '" + name + "' cannot be set on a received message. Call clearProperties() first.");
        }
        if (value != null && !TypeConversions.isProperty(value)) {
            throw new MessageFormatException(
                    "Property '%s' cannot be a %s. Give a Boolean, Byte, Short, Integer, Long, Float, Double or String."
                            .formatted(name, value.getClass().getName()));
        }
        if (JmsHeaders.isField(name)) {
            throw new MessageFormatException("'" + name + "' is a header field, not a property. Use set" + name + ".");
        }
        properties.put(name, value);
    }

    @Override
    public final void acknowledge() throws JMSException {
        if (acknowledgement != null) {
            acknowledgement.run();
        }
    }

    @Override
    public final void clearBody() {
        eraseBody();
        bodyReadOnly = false;
    }

    @Override
    public final <T> @Nullable T getBody(Class<T> type) throws JMSException {
        rewind();
        Object body = body();
        if (body != null && !type.isInstance(body)) {
            throw new MessageFormatException(
                    "The message's body is a " + body.getClass().getTypeName() + ", not a " + type.getTypeName() + ".");
        }
        return type.cast(body);
    }

    @Override
    @SuppressWarnings("rawtypes") // The JMS interface declares the raw type.
    public final boolean isBodyAssignableTo(Class type) throws JMSException {
        try {
            Object body = body();
            return body == null || type.isInstance(body);
        } catch (MessageFormatException e) {
            return false;
        }
    }

    /** Leaves the body out, as this ends up in logs. */
    @Override
    public final String toString() {
        return getClass().getSimpleName() + " " + getJMSMessageID() + " for " + getJMSDestination();
    }

    void eraseBody() {}

    /** Resets the read position, as {@code getBody} must for a BytesMessage. */
    void rewind() {}

    /** A copy of the whole body; null if there is none. */
    @Nullable
    Object body() throws JMSException {
        return null;
    }

    OutgoingMessage payload(String type) {
        return BodyKind.NONE.mark(OutgoingMessage.of(type));
    }

    /** Sets a property of the provider's, whether or not the application could. */
    final void setProviderProperty(String name, Object value) {
        properties.put(name, value);
    }

    /** Puts a received message's ids into the logging context, until the result is closed. */
    public final LogIds.Scope showInLog() {
        return requireNonNull(ids).open();
    }

    /** Null unless it was received while tracing was on. */
    public final @Nullable TracedReceipt receipt() {
        return receipt;
    }

    public final void traceAs(TracedReceipt given) {
        receipt = given;
    }

    final void deliver(JmsErrors.Action acknowledgement, LogIds ids) {
        this.ids = ids;
        this.acknowledgement = acknowledgement;
        propertiesReadOnly = true;
        bodyReadOnly = true;
    }

    final void makeReadOnly() {
        bodyReadOnly = true;
    }

    final void requireWritable() throws MessageNotWriteableException {
        if (bodyReadOnly) {
            throw new MessageNotWriteableException("The message's body is read-only. Call clearBody() first.");
        }
    }

    final void requireReadable() throws MessageNotReadableException {
        if (!bodyReadOnly) {
            throw new MessageNotReadableException("The message's body is being written. Call reset() first.");
        }
    }
}
