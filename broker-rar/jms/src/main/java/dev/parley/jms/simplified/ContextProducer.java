package dev.parley.jms.simplified;

import dev.parley.jms.client.JmsProducer;
import dev.parley.jms.client.JmsSession;
import dev.parley.jms.message.JmsMessage;
import dev.parley.jms.support.JmsErrors;
import jakarta.jms.BytesMessage;
import jakarta.jms.CompletionListener;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import java.io.Serializable;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options, headers and properties for sends through a context. It holds no resource. */
final class ContextProducer implements JMSProducer {
    private final JmsSession session;
    private final JmsProducer producer;
    /** Holds the headers and properties that each message is given. */
    private final JmsMessage template = new JmsMessage();

    private @Nullable CompletionListener completion;

    ContextProducer(JmsSession session) throws JMSException {
        this.session = session;
        producer = session.createProducer(null);
    }

    @Override
    public JMSProducer send(Destination destination, @Nullable Message message) {
        return with(() -> {
            if (message != null) {
                decorate(message);
            }
            if (completion == null) {
                producer.send(destination, message);
            } else {
                producer.send(destination, message, completion);
            }
        });
    }

    @Override
    public JMSProducer send(Destination destination, @Nullable String body) {
        return send(destination, JmsErrors.unchecked(() -> session.createTextMessage(body)));
    }

    @Override
    public JMSProducer send(Destination destination, @Nullable Map<String, Object> body) {
        return with(() -> {
            MapMessage message = session.createMapMessage();
            if (body != null) {
                for (Map.Entry<String, Object> item : body.entrySet()) {
                    message.setObject(item.getKey(), item.getValue());
                }
            }
            send(destination, message);
        });
    }

    @Override
    public JMSProducer send(Destination destination, byte @Nullable [] body) {
        return with(() -> {
            BytesMessage message = session.createBytesMessage();
            if (body != null) {
                message.writeBytes(body);
            }
            send(destination, message);
        });
    }

    @Override
    public JMSProducer send(Destination destination, @Nullable Serializable body) {
        return send(destination, JmsErrors.unchecked(() -> session.createObjectMessage(body)));
    }

    @Override
    public JMSProducer setDisableMessageID(boolean value) {
        return with(() -> producer.setDisableMessageID(value));
    }

    @Override
    public boolean getDisableMessageID() {
        return JmsErrors.unchecked(producer::getDisableMessageID);
    }

    @Override
    public JMSProducer setDisableMessageTimestamp(boolean value) {
        return with(() -> producer.setDisableMessageTimestamp(value));
    }

    @Override
    public boolean getDisableMessageTimestamp() {
        return JmsErrors.unchecked(producer::getDisableMessageTimestamp);
    }

    @Override
    public JMSProducer setDeliveryMode(int value) {
        return with(() -> producer.setDeliveryMode(value));
    }

    @Override
    public int getDeliveryMode() {
        return JmsErrors.unchecked(producer::getDeliveryMode);
    }

    @Override
    public JMSProducer setPriority(int value) {
        return with(() -> producer.setPriority(value));
    }

    @Override
    public int getPriority() {
        return JmsErrors.unchecked(producer::getPriority);
    }

    @Override
    public JMSProducer setTimeToLive(long value) {
        return with(() -> producer.setTimeToLive(value));
    }

    @Override
    public long getTimeToLive() {
        return JmsErrors.unchecked(producer::getTimeToLive);
    }

    @Override
    public JMSProducer setDeliveryDelay(long value) {
        return with(() -> producer.setDeliveryDelay(value));
    }

    @Override
    public long getDeliveryDelay() {
        return JmsErrors.unchecked(producer::getDeliveryDelay);
    }

    @Override
    public JMSProducer setAsync(@Nullable CompletionListener completion) {
        this.completion = completion;
        return this;
    }

    @Override
    public @Nullable CompletionListener getAsync() {
        return completion;
    }

    @Override
    public JMSProducer setProperty(String name, boolean value) {
        return with(() -> template.setBooleanProperty(name, value));
    }

    @Override
    public JMSProducer setProperty(String name, byte value) {
        return with(() -> template.setByteProperty(name, value));
    }

    @Override
    public JMSProducer setProperty(String name, short value) {
        return with(() -> template.setShortProperty(name, value));
    }

    @Override
    public JMSProducer setProperty(String name, int value) {
        return with(() -> template.setIntProperty(name, value));
    }

    @Override
    public JMSProducer setProperty(String name, long value) {
        return with(() -> template.setLongProperty(name, value));
    }

    @Override
    public JMSProducer setProperty(String name, float value) {
        return with(() -> template.setFloatProperty(name, value));
    }

    @Override
    public JMSProducer setProperty(String name, double value) {
        return with(() -> template.setDoubleProperty(name, value));
    }

    @Override
    public JMSProducer setProperty(String name, @Nullable String value) {
        return with(() -> template.setStringProperty(name, value));
    }

    @Override
    public JMSProducer setProperty(String name, @Nullable Object value) {
        return with(() -> template.setObjectProperty(name, value));
    }

    @Override
    public boolean getBooleanProperty(String name) {
        return JmsErrors.unchecked(() -> template.getBooleanProperty(name));
    }

    @Override
    public byte getByteProperty(String name) {
        return JmsErrors.unchecked(() -> template.getByteProperty(name));
    }

    @Override
    public short getShortProperty(String name) {
        return JmsErrors.unchecked(() -> template.getShortProperty(name));
    }

    @Override
    public int getIntProperty(String name) {
        return JmsErrors.unchecked(() -> template.getIntProperty(name));
    }

    @Override
    public long getLongProperty(String name) {
        return JmsErrors.unchecked(() -> template.getLongProperty(name));
    }

    @Override
    public float getFloatProperty(String name) {
        return JmsErrors.unchecked(() -> template.getFloatProperty(name));
    }

    @Override
    public double getDoubleProperty(String name) {
        return JmsErrors.unchecked(() -> template.getDoubleProperty(name));
    }

    @Override
    public @Nullable String getStringProperty(String name) {
        return Objects.toString(getObjectProperty(name), null);
    }

    @Override
    public @Nullable Object getObjectProperty(String name) {
        return template.getObjectProperty(name);
    }

    @Override
    public JMSProducer clearProperties() {
        return with(template::clearProperties);
    }

    @Override
    public boolean propertyExists(String name) {
        return template.propertyExists(name);
    }

    @Override
    public Set<String> getPropertyNames() {
        return template.propertyNames();
    }

    @Override
    public JMSProducer setJMSCorrelationIDAsBytes(byte @Nullable [] value) {
        template.setJMSCorrelationIDAsBytes(value);
        return this;
    }

    @Override
    public byte @Nullable [] getJMSCorrelationIDAsBytes() {
        return template.getJMSCorrelationIDAsBytes();
    }

    @Override
    public JMSProducer setJMSCorrelationID(@Nullable String value) {
        template.setJMSCorrelationID(value);
        return this;
    }

    @Override
    public @Nullable String getJMSCorrelationID() {
        return template.getJMSCorrelationID();
    }

    @Override
    public JMSProducer setJMSType(@Nullable String value) {
        template.setJMSType(value);
        return this;
    }

    @Override
    public @Nullable String getJMSType() {
        return template.getJMSType();
    }

    @Override
    public JMSProducer setJMSReplyTo(@Nullable Destination value) {
        template.setJMSReplyTo(value);
        return this;
    }

    @Override
    public @Nullable Destination getJMSReplyTo() {
        return template.getJMSReplyTo();
    }

    private void decorate(Message message) throws JMSException {
        for (String name : template.propertyNames()) {
            message.setObjectProperty(name, template.getObjectProperty(name));
        }
        if (getJMSCorrelationID() != null) {
            message.setJMSCorrelationID(getJMSCorrelationID());
        }
        if (getJMSType() != null) {
            message.setJMSType(getJMSType());
        }
        if (getJMSReplyTo() != null) {
            message.setJMSReplyTo(getJMSReplyTo());
        }
    }

    private JMSProducer with(JmsErrors.Action action) {
        JmsErrors.runUnchecked(action);
        return this;
    }
}
