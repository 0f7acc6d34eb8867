package dev.parley.runtime.session;

import dev.parley.XABrokerSession;
import dev.parley.engine.security.Credentials;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/** A session that a plain Java program enlists with its transaction manager. */
public final class XASession extends ConnectionSession implements XABrokerSession {

    private final XAResource resource;

    public XASession(BrokerConnection connection) {
        this(connection, null);
    }

    public XASession(BrokerConnection connection, @Nullable Credentials credentials) {
        super(() -> connection, connection.context().callers().signOn(credentials));
        resource = connection.xaResource();
    }

    @Override
    public XAResource xaResource() {
        return resource;
    }
}
