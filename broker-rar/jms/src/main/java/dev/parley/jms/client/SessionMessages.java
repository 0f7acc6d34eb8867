package dev.parley.jms.client;

import dev.parley.jms.message.JmsBytesMessage;
import dev.parley.jms.message.JmsMapMessage;
import dev.parley.jms.message.JmsMessage;
import dev.parley.jms.message.JmsObjectMessage;
import dev.parley.jms.message.JmsStreamMessage;
import dev.parley.jms.message.JmsTextMessage;
import dev.parley.jms.support.JmsErrors;
import jakarta.jms.BytesMessage;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Session;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** The part of a session that makes messages, and the optional facilities that it leaves out. */
public abstract class SessionMessages implements Session {
    abstract void requireOpen() throws IllegalStateException;

    @Override
    public final Message createMessage() throws JMSException {
        requireOpen();
        return new JmsMessage();
    }

    @Override
    public final BytesMessage createBytesMessage() throws JMSException {
        requireOpen();
        return new JmsBytesMessage();
    }

    @Override
    public final MapMessage createMapMessage() throws JMSException {
        requireOpen();
        return new JmsMapMessage();
    }

    @Override
    public final StreamMessage createStreamMessage() throws JMSException {
        requireOpen();
        return new JmsStreamMessage();
    }

    @Override
    public final ObjectMessage createObjectMessage() throws JMSException {
        return createObjectMessage(null);
    }

    @Override
    public final ObjectMessage createObjectMessage(@Nullable Serializable object) throws JMSException {
        requireOpen();
        JmsObjectMessage message = new JmsObjectMessage();
        message.setObject(object);
        return message;
    }

    @Override
    public final TextMessage createTextMessage() throws JMSException {
        return createTextMessage(null);
    }

    @Override
    public final TextMessage createTextMessage(@Nullable String text) throws JMSException {
        requireOpen();
        return new JmsTextMessage(text);
    }

    @Override
    public final @Nullable MessageListener getMessageListener() throws JMSException {
        requireOpen();
        return null;
    }

    @Override
    public final void setMessageListener(MessageListener listener) throws JMSException {
        requireOpen();
        throw JmsErrors.optional("A session's own listener");
    }

    @Override
    public final void run() {
        throw JmsErrors.toUnchecked(JmsErrors.optional("Session.run"));
    }
}
