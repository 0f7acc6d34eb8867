package dev.parley.jms.provider;

import dev.parley.jms.client.ConnectionConfig;
import dev.parley.jms.client.JmsXAConnection;
import dev.parley.jms.client.MessagingDomain;
import dev.parley.jms.simplified.JmsXAContext;
import dev.parley.jms.support.JmsErrors;
import jakarta.jms.JMSException;
import jakarta.jms.XAConnection;
import jakarta.jms.XAJMSContext;
import jakarta.jms.XAQueueConnection;
import jakarta.jms.XAQueueConnectionFactory;
import jakarta.jms.XATopicConnection;
import jakarta.jms.XATopicConnectionFactory;
import org.jspecify.annotations.Nullable;

/** Adds the methods of the three XA connection factories. */
public abstract class AbstractXAConnectionFactory extends AbstractConnectionFactory
        implements XAQueueConnectionFactory, XATopicConnectionFactory {
    @Override
    public final XAConnection createXAConnection() throws JMSException {
        return createXAConnection(null, null);
    }

    @Override
    public final XAConnection createXAConnection(@Nullable String user, @Nullable String password) throws JMSException {
        return connectXA(MessagingDomain.BOTH, user, password);
    }

    @Override
    public final XAQueueConnection createXAQueueConnection() throws JMSException {
        return createXAQueueConnection(null, null);
    }

    @Override
    public final XAQueueConnection createXAQueueConnection(@Nullable String user, @Nullable String password)
            throws JMSException {
        return connectXA(MessagingDomain.QUEUES, user, password);
    }

    @Override
    public final XATopicConnection createXATopicConnection() throws JMSException {
        return createXATopicConnection(null, null);
    }

    @Override
    public final XATopicConnection createXATopicConnection(@Nullable String user, @Nullable String password)
            throws JMSException {
        return connectXA(MessagingDomain.TOPICS, user, password);
    }

    @Override
    public final XAJMSContext createXAContext() {
        return createXAContext(null, null);
    }

    @Override
    public final XAJMSContext createXAContext(@Nullable String user, @Nullable String password) {
        return new JmsXAContext(JmsErrors.unchecked(() -> connectXA(MessagingDomain.BOTH, user, password)));
    }

    private JmsXAConnection connectXA(MessagingDomain domain, @Nullable String user, @Nullable String password)
            throws JMSException {
        return JmsErrors.checked(() -> {
            ConnectionConfig config = config();
            return new JmsXAConnection(config, signOn(config, user, password), domain);
        });
    }
}
