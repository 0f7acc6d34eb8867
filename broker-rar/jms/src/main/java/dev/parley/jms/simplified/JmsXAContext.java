package dev.parley.jms.simplified;

import dev.parley.jms.client.JmsSession;
import dev.parley.jms.client.JmsXAConnection;
import dev.parley.jms.client.JmsXASession;
import dev.parley.jms.support.JmsErrors;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.XAJMSContext;
import javax.transaction.xa.XAResource;

/** A context that can be enlisted with a transaction manager. */
public final class JmsXAContext extends JmsContext implements XAJMSContext {
    private final JmsXAConnection connection;

    public JmsXAContext(JmsXAConnection connection) {
        super(connection, SESSION_TRANSACTED);
        this.connection = connection;
    }

    @Override
    public JMSContext getContext() {
        return this;
    }

    @Override
    public XAResource getXAResource() {
        return ((JmsXASession) JmsErrors.unchecked(this::session)).getXAResource();
    }

    @Override
    JmsSession openSession() throws JMSException {
        return connection.createXASession();
    }
}
