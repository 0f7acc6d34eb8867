package dev.parley.jms.provider;

import static java.util.Objects.requireNonNullElse;

import dev.parley.engine.security.Caller;
import dev.parley.engine.security.Credentials;
import dev.parley.jms.client.ConnectionConfig;
import dev.parley.jms.client.JmsConnection;
import dev.parley.jms.client.MessagingDomain;
import dev.parley.jms.client.SessionModes;
import dev.parley.jms.simplified.JmsContext;
import dev.parley.jms.support.JmsErrors;
import jakarta.jms.Connection;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.QueueConnection;
import jakarta.jms.QueueConnectionFactory;
import jakarta.jms.TopicConnection;
import jakarta.jms.TopicConnectionFactory;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Implements the three connection factories without XA. A subclass supplies the {@link ConnectionConfig}. */
public abstract class AbstractConnectionFactory implements QueueConnectionFactory, TopicConnectionFactory {
    /** Asked for each new connection. It may throw a {@link dev.parley.BrokerException}. */
    protected abstract ConnectionConfig config();

    /** Asked for each new connection, after {@link #config()}. */
    protected @Nullable Credentials containerSignOn() {
        return null;
    }

    @Override
    public final Connection createConnection() throws JMSException {
        return createConnection(null, null);
    }

    @Override
    public final Connection createConnection(@Nullable String user, @Nullable String password) throws JMSException {
        return connect(MessagingDomain.BOTH, user, password);
    }

    @Override
    public final QueueConnection createQueueConnection() throws JMSException {
        return createQueueConnection(null, null);
    }

    @Override
    public final QueueConnection createQueueConnection(@Nullable String user, @Nullable String password)
            throws JMSException {
        return connect(MessagingDomain.QUEUES, user, password);
    }

    @Override
    public final TopicConnection createTopicConnection() throws JMSException {
        return createTopicConnection(null, null);
    }

    @Override
    public final TopicConnection createTopicConnection(@Nullable String user, @Nullable String password)
            throws JMSException {
        return connect(MessagingDomain.TOPICS, user, password);
    }

    @Override
    public final JMSContext createContext() {
        return createContext(null, null);
    }

    @Override
    public final JMSContext createContext(int mode) {
        return createContext(null, null, mode);
    }

    @Override
    public final JMSContext createContext(@Nullable String user, @Nullable String password) {
        return createContext(user, password, JMSContext.AUTO_ACKNOWLEDGE);
    }

    @Override
    public final JMSContext createContext(@Nullable String user, @Nullable String password, int mode) {
        return JmsErrors.unchecked(() -> JmsErrors.checked(() -> {
            ConnectionConfig config = config();
            int checked = SessionModes.checked(mode, config);
            // In a container a context may neither commit nor acknowledge, so those modes are replaced.
            int effective = config.managed() && checked != JMSContext.DUPS_OK_ACKNOWLEDGE
                    ? JMSContext.AUTO_ACKNOWLEDGE
                    : checked;
            return new JmsContext(
                    new JmsConnection(config, signOn(config, user, password), MessagingDomain.BOTH), effective);
        }));
    }

    /**
     * Uses the container's credentials, as the connector specification requires, else the caller's, else the factory's.
     */
    final Supplier<Caller> signOn(ConnectionConfig config, @Nullable String user, @Nullable String password) {
        Credentials credentials = containerSignOn();
        if (credentials == null) {
            credentials = user == null || user.isEmpty()
                    ? config.options().login()
                    : new Credentials(user, requireNonNullElse(password, ""));
            if (credentials != null && config.broker().host().hasSubsystem()) {
                credentials = config.broker().unlessForeign(credentials);
            }
        }
        return config.broker().signOn(credentials);
    }

    private JmsConnection connect(MessagingDomain domain, @Nullable String user, @Nullable String password)
            throws JMSException {
        return JmsErrors.checked(() -> {
            ConnectionConfig config = config();
            return new JmsConnection(config, signOn(config, user, password), domain);
        });
    }
}
