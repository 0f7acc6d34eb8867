package dev.parley.jms.client;

import dev.parley.engine.security.Caller;
import dev.parley.runtime.session.BrokerConnection;
import jakarta.jms.JMSException;
import jakarta.jms.XAQueueConnection;
import jakarta.jms.XAQueueSession;
import jakarta.jms.XATopicConnection;
import jakarta.jms.XATopicSession;
import java.util.function.Supplier;

/** A connection whose sessions can be enlisted with a transaction manager. */
public final class JmsXAConnection extends JmsConnection implements XAQueueConnection, XATopicConnection {
    public JmsXAConnection(ConnectionConfig config, Supplier<Caller> caller, MessagingDomain domain)
            throws JMSException {
        super(config, caller, domain);
    }

    @Override
    public JmsXASession createXASession() throws JMSException {
        return openXA(domain());
    }

    @Override
    public XAQueueSession createXAQueueSession() throws JMSException {
        return openXA(MessagingDomain.QUEUES);
    }

    @Override
    public XATopicSession createXATopicSession() throws JMSException {
        return openXA(MessagingDomain.TOPICS);
    }

    private JmsXASession openXA(MessagingDomain of) throws JMSException {
        return register(() -> {
            ConnectionSupplier ordinary = config().connections().get();
            // On a shared datasource a session that follows JTA must not have work in a branch of its own as well.
            BrokerConnection own = ordinary.get().sharesDatasource()
                    ? ordinary.get()
                    : config().broker().connect().ignoringJta();
            return new JmsXASession(this, of, own, ordinary);
        });
    }
}
