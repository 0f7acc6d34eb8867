package dev.parley.adapter;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.BrokerViews;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.DefinitionScripts;
import dev.parley.runtime.session.ConnectionSession;
import dev.parley.runtime.xa.BrokerConnection;
import jakarta.resource.Referenceable;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionManager;
import java.io.Serializable;
import java.nio.file.Path;
import javax.naming.Reference;
import org.jspecify.annotations.Nullable;

/** What applications look up. Thread-safe. */
public final class ParleyConnectionFactory implements BrokerConnectionFactory, Referenceable, Serializable {

    private static final long serialVersionUID = 1L;

    private final ParleyManagedConnectionFactory connections;
    private final ConnectionManager pool;
    private volatile @Nullable Reference reference;

    ParleyConnectionFactory(ParleyManagedConnectionFactory connections, ConnectionManager pool) {
        this.connections = connections;
        this.pool = pool;
    }

    @Override
    public BrokerSession createSession() {
        ClassLoader application = Thread.currentThread().getContextClassLoader();
        if (application != null) {
            definitions().applyOnce(application);
        }
        BrokerConnection direct = broker().connect();
        if (direct.sharesDatasource()) {
            return new ConnectionSession(() -> direct);
        }
        return new PooledSession(
                new Enlistment(this::lease, connections.adapter().transactions()));
    }

    @Override
    public void applyDefinitions() {
        definitions().applyRequired(Thread.currentThread().getContextClassLoader());
    }

    @Override
    public void applyDefinitions(Path script) {
        definitions().apply(script);
    }

    @Override
    public void execute(String statements) {
        definitions().execute(statements);
    }

    @Override
    public BrokerViews views() {
        return broker().engine().views();
    }

    @Override
    public BrokerRepairs repairs() {
        return broker().engine().repairs();
    }

    @Override
    public @Nullable Reference getReference() {
        return reference;
    }

    @Override
    public void setReference(Reference reference) {
        this.reference = reference;
    }

    Broker broker() {
        return connections.adapter().broker();
    }

    private DefinitionScripts definitions() {
        return broker().definitions();
    }

    private Lease lease() {
        try {
            return (Lease) pool.allocateConnection(connections, null);
        } catch (ResourceException e) {
            throw new BrokerException(
                    BrokerException.TRANSACTION_STATE,
                    "The server gave Parley no connection: its pool is exhausted or stopped, or the transaction"
                            + " cannot be joined. Roll back and try again. " + e.getMessage(),
                    e);
        }
    }
}
