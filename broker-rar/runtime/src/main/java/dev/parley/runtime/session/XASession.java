package dev.parley.runtime.session;

import dev.parley.XABrokerSession;
import dev.parley.runtime.xa.BrokerConnection;
import javax.transaction.xa.XAResource;

/** A session that a plain Java program enlists with its transaction manager. */
public final class XASession extends ConnectionSession implements XABrokerSession {

    private final XAResource resource;

    public XASession(BrokerConnection connection) {
        super(() -> connection);
        resource = connection.xaResource();
    }

    @Override
    public XAResource xaResource() {
        return resource;
    }
}
