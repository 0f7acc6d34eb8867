package dev.parley.jms.client;

import dev.parley.runtime.session.BrokerConnection;
import jakarta.jms.JMSException;
import jakarta.jms.QueueSession;
import jakarta.jms.Session;
import jakarta.jms.TopicSession;
import jakarta.jms.XAQueueSession;
import jakarta.jms.XATopicSession;
import javax.transaction.xa.XAResource;

/**
 * A session that can be enlisted with a transaction manager. In a container it joins the thread's JTA transaction whether
 * or not it has been enlisted by hand. Outside a transaction, each call commits on its own.
 */
public final class JmsXASession extends JmsSession implements XAQueueSession, XATopicSession {
    private final XAResource resource;

    JmsXASession(JmsConnection connection, MessagingDomain domain, BrokerConnection own, ConnectionSupplier ordinary) {
        super(connection, domain, () -> ordinary.get().transaction() != null ? ordinary.get() : own, AUTO_ACKNOWLEDGE);
        resource = own.xaResource();
    }

    @Override
    public XAResource getXAResource() {
        return resource;
    }

    @Override
    public int getAcknowledgeMode() throws JMSException {
        requireOpen();
        return SESSION_TRANSACTED;
    }

    @Override
    public Session getSession() throws JMSException {
        requireOpen();
        return this;
    }

    @Override
    public QueueSession getQueueSession() throws JMSException {
        requireOpen();
        return this;
    }

    @Override
    public TopicSession getTopicSession() throws JMSException {
        requireOpen();
        return this;
    }

    @Override
    boolean isGlobal() {
        return true;
    }
}
