package dev.parley.jms.provider;

import static java.util.Objects.requireNonNullElse;

import dev.parley.jms.client.Domain;
import dev.parley.jms.client.JmsConnection;
import dev.parley.jms.client.Setup;
import dev.parley.jms.simplified.JmsContext;
import dev.parley.jms.support.Errors;
import dev.parley.jms.support.JmsOptions;
import jakarta.jms.Connection;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.QueueConnection;
import jakarta.jms.QueueConnectionFactory;
import jakarta.jms.TopicConnection;
import jakarta.jms.TopicConnectionFactory;
import org.jspecify.annotations.Nullable;

/**
 * Every method of the three plain connection factories. A host extends it, and says what a connection is made from; in
 * a container, that {@link Setup} is a managed one.
 */
public abstract class Connections implements QueueConnectionFactory, TopicConnectionFactory {
    /** Asked for each new connection. It may throw a {@link BrokerException}. */
    protected abstract Setup setup();

    @Override
    public final Connection createConnection() throws JMSException {
        return createConnection(null, null);
    }

    @Override
    public final Connection createConnection(@Nullable String user, @Nullable String password) throws JMSException {
        return connect(Domain.BOTH, user, password);
    }

    @Override
    public final QueueConnection createQueueConnection() throws JMSException {
        return createQueueConnection(null, null);
    }

    @Override
    public final QueueConnection createQueueConnection(@Nullable String user, @Nullable String password)
            throws JMSException {
        return connect(Domain.QUEUES, user, password);
    }

    @Override
    public final TopicConnection createTopicConnection() throws JMSException {
        return createTopicConnection(null, null);
    }

    @Override
    public final TopicConnection createTopicConnection(@Nullable String user, @Nullable String password)
            throws JMSException {
        return connect(Domain.TOPICS, user, password);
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
        return Errors.unchecked(() -> Errors.checked(() -> {
            Setup setup = admit(user, password);
            // A container leaves a context no way to commit or acknowledge.
            int inContainer = mode == JMSContext.DUPS_OK_ACKNOWLEDGE ? mode : JMSContext.AUTO_ACKNOWLEDGE;
            int effective = setup.managed() ? inContainer : JmsConnection.checkedMode(mode);
            return new JmsContext(new JmsConnection(setup, Domain.BOTH), effective);
        }));
    }

    /** A connection that gives no user has the factory's own identity. */
    final Setup admit(@Nullable String user, @Nullable String password) throws JMSSecurityException {
        Setup setup = setup();
        JmsOptions.Login login = setup.options().login();
        if (login != null
                && user != null
                && !login.equals(new JmsOptions.Login(user, requireNonNullElse(password, "")))) {
            throw new JMSSecurityException(
                    "User '" + user + "' or the password differs from the options 'jmsUser' and 'jmsPassword'.");
        }
        return setup;
    }

    private JmsConnection connect(Domain domain, @Nullable String user, @Nullable String password) throws JMSException {
        return Errors.checked(() -> new JmsConnection(admit(user, password), domain));
    }
}
