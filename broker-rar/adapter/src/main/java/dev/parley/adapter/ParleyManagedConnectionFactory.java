package dev.parley.adapter;

import dev.parley.BrokerException;
import dev.parley.runtime.xa.BrokerConnection;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionManager;
import jakarta.resource.spi.ConnectionRequestInfo;
import jakarta.resource.spi.ManagedConnection;
import jakarta.resource.spi.ManagedConnectionFactory;
import jakarta.resource.spi.ResourceAdapter;
import jakarta.resource.spi.ResourceAdapterAssociation;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.Set;
import javax.security.auth.Subject;
import org.jspecify.annotations.Nullable;

/** Makes the connections of one pool. They have no credentials or settings, so any one serves any request. */
public final class ParleyManagedConnectionFactory implements ManagedConnectionFactory, ResourceAdapterAssociation {

    private static final long serialVersionUID = 1L;

    private transient volatile @Nullable ParleyResourceAdapter adapter;
    private transient volatile @Nullable PrintWriter logWriter;

    @Override
    public Object createConnectionFactory(ConnectionManager pool) {
        return new ParleyConnectionFactory(this, pool);
    }

    @Override
    public Object createConnectionFactory() {
        return createConnectionFactory(new UnpooledConnections());
    }

    @Override
    public ManagedConnection createManagedConnection(@Nullable Subject subject, @Nullable ConnectionRequestInfo request)
            throws ResourceException {
        // First, so that no class is loaded for an adapter that is not running.
        BrokerConnection connection = adapter().connect();
        return new ParleyManagedConnection(connection);
    }

    @Override
    @SuppressWarnings("rawtypes") // As the interface declares it.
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
        return other instanceof ParleyManagedConnectionFactory factory && Objects.equals(adapter, factory.adapter);
    }

    @Override
    public int hashCode() {
        return Objects.hashCode(adapter);
    }

    ParleyResourceAdapter adapter() {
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
