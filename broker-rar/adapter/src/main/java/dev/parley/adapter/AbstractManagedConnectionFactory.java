package dev.parley.adapter;

import dev.parley.BrokerException;
import dev.parley.adapter.outbound.UnpooledConnectionManager;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.session.BrokerConnection;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionRequestInfo;
import jakarta.resource.spi.ManagedConnection;
import jakarta.resource.spi.ManagedConnectionFactory;
import jakarta.resource.spi.ResourceAdapter;
import jakarta.resource.spi.ResourceAdapterAssociation;
import java.io.PrintWriter;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.security.auth.Subject;
import org.jspecify.annotations.Nullable;

/** Makes the connections of one pool. Any connection can serve any request, since the user belongs to the session. */
public abstract class AbstractManagedConnectionFactory implements ManagedConnectionFactory, ResourceAdapterAssociation {

    private static final long serialVersionUID = 1L;

    private transient volatile @Nullable ParleyResourceAdapter adapter;
    private transient volatile @Nullable PrintWriter logWriter;

    AbstractManagedConnectionFactory() {}

    @Override
    public Object createConnectionFactory() throws ResourceException {
        return createConnectionFactory(new UnpooledConnectionManager());
    }

    @Override
    public ManagedConnection createManagedConnection(@Nullable Subject subject, @Nullable ConnectionRequestInfo request)
            throws ResourceException {
        // This comes first: if the adapter is not running, it throws before any class has to be loaded.
        BrokerConnection connection = adapter().connect();
        return new ParleyManagedConnection(connection);
    }

    @Override
    @SuppressWarnings("rawtypes") // The connector interface declares the raw type.
    public @Nullable ManagedConnection matchManagedConnections(
            Set candidates, @Nullable Subject subject, @Nullable ConnectionRequestInfo request) {
        for (Object candidate : candidates) {
            if (candidate instanceof ParleyManagedConnection connection) {
                return connection;
            }
        }
        return null;
    }

    @Override
    public @Nullable ResourceAdapter getResourceAdapter() {
        return adapter;
    }

    @Override
    public void setResourceAdapter(ResourceAdapter adapter) throws ResourceException {
        if (!(adapter instanceof ParleyResourceAdapter parley)) {
            throw new ResourceException("Parley's connections cannot belong to " + adapter + ".");
        }
        this.adapter = parley;
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return logWriter;
    }

    @Override
    public void setLogWriter(@Nullable PrintWriter logWriter) {
        this.logWriter = logWriter;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof AbstractManagedConnectionFactory factory
                && getClass().isInstance(factory)
                && factory.getClass().isInstance(this)
                && Objects.equals(adapter, factory.adapter)
                && properties().equals(factory.properties());
    }

    @Override
    public int hashCode() {
        return Objects.hash(adapter, properties());
    }

    /** What tells this factory from another of its class on the same adapter. */
    Map<String, String> properties() {
        return Map.of();
    }

    /** The broker, with the calling application's definitions applied. */
    final Broker brokerForCaller() {
        Broker broker = adapter().broker();
        ClassLoader application = Thread.currentThread().getContextClassLoader();
        if (application != null) {
            broker.definitions().applyOnce(application);
        }
        return broker;
    }

    final ParleyResourceAdapter adapter() {
        ParleyResourceAdapter associated = adapter;
        if (associated == null) {
            throw new BrokerException(
                    BrokerException.CLOSED,
                    "This connection factory has no resource adapter, as is the case after it has been serialized."
                            + " Look it up again.");
        }
        return associated;
    }
}
