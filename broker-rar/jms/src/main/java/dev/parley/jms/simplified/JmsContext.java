package dev.parley.jms.simplified;

import dev.parley.jms.client.JmsConnection;
import dev.parley.jms.client.JmsConsumer;
import dev.parley.jms.client.JmsSession;
import dev.parley.jms.support.Errors;
import jakarta.jms.BytesMessage;
import jakarta.jms.ConnectionMetaData;
import jakarta.jms.Destination;
import jakarta.jms.ExceptionListener;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.StreamMessage;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import java.io.Serializable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A connection and a session in one. The session is opened when it is first needed, so that a client id can be set before. */
public class JmsContext implements JMSContext {
    private final JmsConnection connection;
    /** How many open contexts share the connection. */
    private final AtomicInteger sharers;

    private final int mode;
    private @Nullable JmsSession session;
    private volatile boolean autoStart = true;
    private final AtomicBoolean closed = new AtomicBoolean();

    public JmsContext(JmsConnection connection, int mode) {
        this(connection, new AtomicInteger(), mode);
    }

    private JmsContext(JmsConnection connection, AtomicInteger sharers, int mode) {
        this.connection = connection;
        this.sharers = sharers;
        this.mode = mode;
        sharers.incrementAndGet();
    }

    @Override
    public JMSContext createContext(int sessionMode) {
        return Errors.unchecked(() -> {
            connection().setup().requireUnrestricted("JMSContext.createContext");
            return new JmsContext(connection, sharers, JmsConnection.checkedMode(sessionMode));
        });
    }

    @Override
    public JMSProducer createProducer() {
        return Errors.unchecked(() -> new ContextProducer(session()));
    }

    @Override
    public @Nullable String getClientID() {
        return Errors.<@Nullable String>unchecked(() -> connection().getClientID());
    }

    @Override
    public void setClientID(String id) {
        Errors.runUnchecked(() -> connection().setClientID(id));
    }

    @Override
    public ConnectionMetaData getMetaData() {
        return Errors.unchecked(() -> connection().getMetaData());
    }

    @Override
    public @Nullable ExceptionListener getExceptionListener() {
        return Errors.<@Nullable ExceptionListener>unchecked(() -> connection().getExceptionListener());
    }

    @Override
    public void setExceptionListener(ExceptionListener listener) {
        Errors.runUnchecked(() -> connection().setExceptionListener(listener));
    }

    @Override
    public void start() {
        Errors.runUnchecked(() -> connection().start());
    }

    @Override
    public void stop() {
        Errors.runUnchecked(() -> connection().stop());
    }

    @Override
    public void setAutoStart(boolean autoStart) {
        Errors.runUnchecked(this::connection);
        this.autoStart = autoStart;
    }

    @Override
    public boolean getAutoStart() {
        Errors.runUnchecked(this::connection);
        return autoStart;
    }

    @Override
    public void close() {
        Errors.runUnchecked(() -> {
            JmsSession open = sessionIfOpened();
            if (open != null) {
                open.requireOutsideCallbacks("close");
            }
            try {
                if (open != null) {
                    open.close();
                }
            } finally {
                if (closed.compareAndSet(false, true) && sharers.decrementAndGet() == 0) {
                    connection.close();
                }
            }
        });
    }

    @Override
    public BytesMessage createBytesMessage() {
        return Errors.unchecked(() -> session().createBytesMessage());
    }

    @Override
    public MapMessage createMapMessage() {
        return Errors.unchecked(() -> session().createMapMessage());
    }

    @Override
    public Message createMessage() {
        return Errors.unchecked(() -> session().createMessage());
    }

    @Override
    public ObjectMessage createObjectMessage() {
        return createObjectMessage(null);
    }

    @Override
    public ObjectMessage createObjectMessage(@Nullable Serializable object) {
        return Errors.unchecked(() -> session().createObjectMessage(object));
    }

    @Override
    public StreamMessage createStreamMessage() {
        return Errors.unchecked(() -> session().createStreamMessage());
    }

    @Override
    public TextMessage createTextMessage() {
        return createTextMessage(null);
    }

    @Override
    public TextMessage createTextMessage(@Nullable String text) {
        return Errors.unchecked(() -> session().createTextMessage(text));
    }

    @Override
    public boolean getTransacted() {
        return getSessionMode() == SESSION_TRANSACTED;
    }

    @Override
    public int getSessionMode() {
        Errors.runUnchecked(this::connection);
        return mode;
    }

    @Override
    public void commit() {
        Errors.runUnchecked(() -> session().commit());
    }

    @Override
    public void rollback() {
        Errors.runUnchecked(() -> session().rollback());
    }

    @Override
    public void recover() {
        Errors.runUnchecked(() -> session().recover());
    }

    @Override
    public void acknowledge() {
        Errors.runUnchecked(() -> session().acknowledge());
    }

    @Override
    public JMSConsumer createConsumer(Destination destination) {
        return createConsumer(destination, null);
    }

    @Override
    public JMSConsumer createConsumer(Destination destination, @Nullable String selector) {
        return createConsumer(destination, selector, false);
    }

    @Override
    public JMSConsumer createConsumer(Destination destination, @Nullable String selector, boolean noLocal) {
        return started(() -> session().createConsumer(destination, selector, noLocal));
    }

    @Override
    public JMSConsumer createDurableConsumer(Topic topic, String name) {
        return createDurableConsumer(topic, name, null, false);
    }

    @Override
    public JMSConsumer createDurableConsumer(Topic topic, String name, @Nullable String selector, boolean noLocal) {
        return started(() -> session().createDurableConsumer(topic, name, selector, noLocal));
    }

    @Override
    public JMSConsumer createSharedDurableConsumer(Topic topic, String name) {
        return createSharedDurableConsumer(topic, name, null);
    }

    @Override
    public JMSConsumer createSharedDurableConsumer(Topic topic, String name, @Nullable String selector) {
        return started(() -> session().createSharedDurableConsumer(topic, name, selector));
    }

    @Override
    public JMSConsumer createSharedConsumer(Topic topic, String name) {
        return createSharedConsumer(topic, name, null);
    }

    @Override
    public JMSConsumer createSharedConsumer(Topic topic, String name, @Nullable String selector) {
        return started(() -> session().createSharedConsumer(topic, name, selector));
    }

    @Override
    public Queue createQueue(String name) {
        return Errors.unchecked(() -> session().createQueue(name));
    }

    @Override
    public Topic createTopic(String name) {
        return Errors.unchecked(() -> session().createTopic(name));
    }

    @Override
    public QueueBrowser createBrowser(Queue queue) {
        return createBrowser(queue, null);
    }

    @Override
    public QueueBrowser createBrowser(Queue queue, @Nullable String selector) {
        return Errors.unchecked(() -> session().createBrowser(queue, selector));
    }

    @Override
    public TemporaryQueue createTemporaryQueue() {
        return Errors.unchecked(() -> session().createTemporaryQueue());
    }

    @Override
    public TemporaryTopic createTemporaryTopic() {
        return Errors.unchecked(() -> session().createTemporaryTopic());
    }

    @Override
    public void unsubscribe(String name) {
        Errors.runUnchecked(() -> session().unsubscribe(name));
    }

    JmsSession openSession() throws JMSException {
        return connection.createSession(mode);
    }

    final synchronized JmsSession session() throws JMSException {
        connection();
        if (session == null) {
            session = openSession();
        }
        return session;
    }

    private synchronized @Nullable JmsSession sessionIfOpened() {
        return session;
    }

    private JmsConnection connection() throws IllegalStateException {
        if (closed.get()) {
            throw new IllegalStateException("The JMSContext is closed.");
        }
        return connection;
    }

    private JMSConsumer started(Errors.Call<JmsConsumer> opening) {
        JMSConsumer consumer = new ContextConsumer(Errors.unchecked(opening));
        if (autoStart) {
            start();
        }
        return consumer;
    }
}
