package dev.parley.adapter;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerSession;
import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.BrokerViews;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.DefinitionScripts;
import dev.parley.runtime.session.ConnectionSession;
import dev.parley.runtime.xa.BrokerConnection;
import jakarta.resource.Referenceable;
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
        BrokerConnection direct = connections.brokerForCaller().connect();
        return direct.sharesDatasource()
                ? new ConnectionSession(() -> direct)
                : new PooledSession(connections.enlistment(pool));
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
}
