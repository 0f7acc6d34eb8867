package dev.parley.jms.simplified;

import dev.parley.engine.poison.HeapReserve;
import dev.parley.jms.client.JmsConnection;
import dev.parley.jms.client.JmsConsumer;
import dev.parley.jms.client.JmsSession;
import dev.parley.jms.client.SessionModes;
import dev.parley.jms.support.JmsErrors;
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
    private final AtomicInteger openContexts;

    private final int mode;
    private @Nullable JmsSession session;
    private volatile boolean autoStart = true;
    private final AtomicBoolean closed = new AtomicBoolean();

    public JmsContext(JmsConnection connection, int mode) {
        this(connection, new AtomicInteger(), mode);
    }

    private JmsContext(JmsConnection connection, AtomicInteger openContexts, int mode) {
        this.connection = connection;
        this.openContexts = openContexts;
        this.mode = mode;
        openContexts.incrementAndGet();
    }

    @Override
    public JMSContext createContext(int sessionMode) {
        return JmsErrors.unchecked(() -> {
            connection().config().requireUnrestricted("JMSContext.createContext");
            return new JmsContext(connection, openContexts, SessionModes.checked(sessionMode, connection.config()));
        });
    }

    @Override
    public JMSProducer createProducer() {
        return JmsErrors.unchecked(() -> new ContextProducer(session()));
    }

    @Override
    public @Nullable String getClientID() {
        return JmsErrors.<@Nullable String>unchecked(() -> connection().getClientID());
    }

    @Override
    public void setClientID(String id) {
        JmsErrors.runUnchecked(() -> connection().setClientID(id));
    }

    @Override
    public ConnectionMetaData getMetaData() {
        return JmsErrors.unchecked(() -> connection().getMetaData());
    }

    @Override
    public @Nullable ExceptionListener getExceptionListener() {
        return JmsErrors.<@Nullable ExceptionListener>unchecked(
                () -> connection().getExceptionListener());
    }

    @Override
    public void setExceptionListener(ExceptionListener listener) {
        JmsErrors.runUnchecked(() -> connection().setExceptionListener(listener));
    }

    @Override
    public void start() {
        JmsErrors.runUnchecked(() -> connection().start());
    }

    @Override
    public void stop() {
        JmsErrors.runUnchecked(() -> connection().stop());
    }

    @Override
    public void setAutoStart(boolean autoStart) {
        JmsErrors.runUnchecked(this::connection);
        this.autoStart = autoStart;
    }

    @Override
    public boolean getAutoStart() {
        JmsErrors.runUnchecked(this::connection);
        return autoStart;
    }

    @Override
    public void close() {
        HeapReserve.releaseIfRunOut();
        JmsErrors.runUnchecked(() -> {
            JmsSession open = sessionIfOpened();
            if (open != null) {
                open.requireOutsideCallbacks("close");
            }
            try {
                if (open != null) {
                    open.close();
                }
            } finally {
                if (closed.compareAndSet(false, true) && openContexts.decrementAndGet() == 0) {
                    connection.close();
                }
            }
        });
    }

    @Override
    public BytesMessage createBytesMessage() {
        return JmsErrors.unchecked(() -> session().createBytesMessage());
    }

    @Override
    public MapMessage createMapMessage() {
        return JmsErrors.unchecked(() -> session().createMapMessage());
    }

    @Override
    public Message createMessage() {
        return JmsErrors.unchecked(() -> session().createMessage());
    }

    @Override
    public ObjectMessage createObjectMessage() {
        return createObjectMessage(null);
    }

    @Override
    public ObjectMessage createObjectMessage(@Nullable Serializable object) {
        return JmsErrors.unchecked(() -> session().createObjectMessage(object));
    }

    @Override
    public StreamMessage createStreamMessage() {
        return JmsErrors.unchecked(() -> session().createStreamMessage());
    }

    @Override
    public TextMessage createTextMessage() {
        return createTextMessage(null);
    }

    @Override
    public TextMessage createTextMessage(@Nullable String text) {
        return JmsErrors.unchecked(() -> session().createTextMessage(text));
    }

    @Override
    public boolean getTransacted() {
        return getSessionMode() == SESSION_TRANSACTED;
    }

    @Override
    public int getSessionMode() {
        JmsErrors.runUnchecked(this::connection);
        return mode;
    }

    @Override
    public void commit() {
        JmsErrors.runUnchecked(() -> session().commit());
    }

    @Override
    public void rollback() {
        HeapReserve.releaseIfRunOut();
        JmsErrors.runUnchecked(() -> session().rollback());
    }

    @Override
    public void recover() {
        JmsErrors.runUnchecked(() -> session().recover());
    }

    @Override
    public void acknowledge() {
        JmsErrors.runUnchecked(() -> session().acknowledge());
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
        return JmsErrors.unchecked(() -> session().createQueue(name));
    }

    @Override
    public Topic createTopic(String name) {
        return JmsErrors.unchecked(() -> session().createTopic(name));
    }

    @Override
    public QueueBrowser createBrowser(Queue queue) {
        return createBrowser(queue, null);
    }

    @Override
    public QueueBrowser createBrowser(Queue queue, @Nullable String selector) {
        return JmsErrors.unchecked(() -> session().createBrowser(queue, selector));
    }

    @Override
    public TemporaryQueue createTemporaryQueue() {
        return JmsErrors.unchecked(() -> session().createTemporaryQueue());
    }

    @Override
    public TemporaryTopic createTemporaryTopic() {
        return JmsErrors.unchecked(() -> session().createTemporaryTopic());
    }

    @Override
    public void unsubscribe(String name) {
        JmsErrors.runUnchecked(() -> session().unsubscribe(name));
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

    private JMSConsumer started(JmsErrors.Call<JmsConsumer> opening) {
        JMSConsumer consumer = new ContextConsumer(JmsErrors.unchecked(opening));
        if (autoStart) {
            start();
        }
        return consumer;
    }
}
