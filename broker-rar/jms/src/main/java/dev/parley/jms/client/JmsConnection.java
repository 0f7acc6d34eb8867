package dev.parley.jms.client;

import dev.parley.BrokerException;
import dev.parley.engine.security.Caller;
import dev.parley.jms.routing.JmsBroker;
import dev.parley.jms.routing.MessageSources;
import dev.parley.jms.routing.SendRouter;
import dev.parley.jms.routing.SubscriptionRegistry;
import dev.parley.jms.routing.TemporaryDestinations;
import dev.parley.jms.support.JmsErrors;
import jakarta.jms.ConnectionMetaData;
import jakarta.jms.ExceptionListener;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.JMSException;
import jakarta.jms.QueueSession;
import jakarta.jms.Session;
import jakarta.jms.TopicSession;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection. It holds nothing in the broker but its client id and its temporary destinations. Thread-safe. */
public class JmsConnection extends AbstractConnection {
    private static final Logger LOG = LoggerFactory.getLogger(JmsConnection.class);

    private final ConnectionConfig config;
    private final Supplier<Caller> caller;
    private final MessagingDomain domain;
    private final String ownName = "connection:" + UUID.randomUUID();
    private final SubscriptionRegistry registry;
    private final SendRouter sends;
    private final MessageSources sources;
    private final TemporaryDestinations temporaries;
    private final List<JmsSession> sessions = new CopyOnWriteArrayList<>();
    private volatile @Nullable String clientId;
    private volatile SubscriptionRegistry.@Nullable Registration clientIdRegistration;
    private volatile @Nullable ExceptionListener exceptionListener;
    private final Object reporting = new Object();
    private volatile boolean used;
    private volatile boolean started;
    private volatile boolean closed;

    public JmsConnection(ConnectionConfig config, Supplier<Caller> caller, MessagingDomain domain) throws JMSException {
        this.config = config;
        this.caller = caller;
        this.domain = domain;
        config.broker().requireOpen();
        JmsBroker.Routing routing = config.broker().routingFor(caller, config.options());
        registry = routing.subscriptions();
        sends = routing.sends();
        sources = routing.sources();
        temporaries = new TemporaryDestinations(registry);
        String configured = config.options().clientId();
        clientId = configured;
        // A server's factory gives the same client id to every connection of its pool, so none of them reserves it.
        clientIdRegistration = configured == null || config.managed() ? null : registry.clientId(configured);
    }

    @Override
    public final JmsSession createSession() throws JMSException {
        return createSession(Session.AUTO_ACKNOWLEDGE);
    }

    @Override
    public final JmsSession createSession(int mode) throws JMSException {
        return open(domain, mode);
    }

    @Override
    public final JmsSession createSession(boolean transacted, int mode) throws JMSException {
        return open(domain, SessionModes.of(transacted, mode));
    }

    @Override
    public final QueueSession createQueueSession(boolean transacted, int mode) throws JMSException {
        return open(MessagingDomain.QUEUES, SessionModes.of(transacted, mode));
    }

    @Override
    public final TopicSession createTopicSession(boolean transacted, int mode) throws JMSException {
        return open(MessagingDomain.TOPICS, SessionModes.of(transacted, mode));
    }

    @Override
    public final @Nullable String getClientID() throws JMSException {
        requireOpen();
        return clientId;
    }

    @Override
    public final synchronized void setClientID(@Nullable String id) throws JMSException {
        requireOpen();
        config.requireUnrestricted("setClientID");
        if (clientId != null || used) {
            throw new IllegalStateException(
                    clientId != null
                            ? "The connection already has the client id '" + clientId + "'."
                            : "The connection has been used. Set its client id before anything else.");
        }
        if (id == null || id.isEmpty()) {
            throw new InvalidClientIDException("The client id is null or empty. Give one.");
        }
        clientIdRegistration = JmsErrors.checked(() -> registry.clientId(id));
        clientId = id;
    }

    @Override
    public final ConnectionMetaData getMetaData() throws JMSException {
        requireOpen();
        return new ProviderMetaData();
    }

    @Override
    public final @Nullable ExceptionListener getExceptionListener() throws JMSException {
        requireOpen();
        return exceptionListener;
    }

    @Override
    public final void setExceptionListener(@Nullable ExceptionListener listener) throws JMSException {
        use();
        config.requireUnrestricted("setExceptionListener");
        exceptionListener = listener;
    }

    @Override
    public final void start() throws JMSException {
        use();
        // A JMSContext calls this for each new consumer, which must not wake all the others.
        if (!started) {
            started = true;
            sessions.forEach(JmsSession::wake);
        }
    }

    @Override
    public final void stop() throws JMSException {
        use();
        config.requireUnrestricted("stop");
        for (JmsSession session : sessions) {
            session.requireOutsideListener("stop");
        }
        started = false;
        sessions.forEach(JmsSession::awaitDeliveries);
    }

    @Override
    public final void close() throws JMSException {
        for (JmsSession session : sessions) {
            session.requireOutsideCallbacks("close");
        }
        // The sessions close only after every running listener has returned, since a listener may use any of them.
        started = false;
        sessions.forEach(JmsSession::stopPermanently);
        sessions.forEach(JmsSession::awaitDeliveries);
        for (JmsSession session : sessions) {
            session.completions().awaitAll("close");
        }
        synchronized (this) {
            closed = true;
        }
        sessions.forEach(JmsConnection::closeQuietly);
        temporaries.close();
        SubscriptionRegistry.Registration registration = clientIdRegistration;
        if (registration != null) {
            registration.close();
        }
    }

    public final ConnectionConfig config() {
        return config;
    }

    public static String clientName(String clientId) {
        return "client:" + clientId;
    }

    final String ownName() {
        return ownName;
    }

    /** The names by which a subscription with noLocal knows this publisher. */
    final Set<String> names() {
        String id = clientId;
        return id == null ? Set.of(ownName) : Set.of(ownName, clientName(id));
    }

    final JmsBroker broker() {
        return config.broker();
    }

    final Supplier<Caller> caller() {
        return caller;
    }

    final MessagingDomain domain() {
        return domain;
    }

    final SubscriptionRegistry registry() {
        return registry;
    }

    final SendRouter sends() {
        return sends;
    }

    final MessageSources sources() {
        return sources;
    }

    final TemporaryDestinations temporaries() {
        return temporaries;
    }

    final boolean isStarted() {
        return started;
    }

    /** Reports a closed broker to the exception listener as well. */
    final boolean isBrokerOpen() {
        try {
            broker().requireOpen();
            return true;
        } catch (BrokerException e) {
            report(JmsErrors.translate(e));
            return false;
        }
    }

    /** Tells the exception listener, on a thread from which it can close the connection. */
    final void report(JMSException problem) {
        LOG.warn("A JMS listener cannot be served: {}", problem.getMessage());
        ExceptionListener listener = exceptionListener;
        if (listener != null) {
            Thread thread = new Thread(
                    () -> {
                        synchronized (reporting) {
                            listener.onException(problem);
                        }
                    },
                    "parley-jms-exception");
            thread.setDaemon(true);
            thread.start();
        }
    }

    final synchronized <S extends JmsSession> S register(JmsErrors.Call<S> opening) throws JMSException {
        use();
        if (!sessions.isEmpty()) {
            config.requireUnrestricted("A second session on one connection");
        }
        S session = JmsErrors.checked(opening);
        sessions.add(session);
        return session;
    }

    final void forget(JmsSession session) {
        sessions.remove(session);
    }

    @Override
    final void require(MessagingDomain needed) throws IllegalStateException {
        requireOpen();
        domain.require(needed);
    }

    private JmsSession open(MessagingDomain of, int mode) throws JMSException {
        return register(() -> new JmsSession(this, of, config.connections().get(), SessionModes.checked(mode, config)));
    }

    private static void closeQuietly(JmsSession session) {
        try {
            session.close();
        } catch (JMSException e) {
            LOG.warn("A JMS session did not close cleanly. What it had not committed is rolled back.", e);
        }
    }

    private void use() throws IllegalStateException {
        requireOpen();
        used = true;
    }

    private void requireOpen() throws IllegalStateException {
        if (closed) {
            throw new IllegalStateException("The connection is closed.");
        }
    }
}
