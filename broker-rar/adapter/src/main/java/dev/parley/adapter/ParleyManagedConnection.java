package dev.parley.adapter;

import dev.parley.adapter.outbound.ContainerLocalTransaction;
import dev.parley.adapter.outbound.ProductMetaData;
import dev.parley.runtime.session.BrokerConnection;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionEvent;
import jakarta.resource.spi.ConnectionEventListener;
import jakarta.resource.spi.ConnectionRequestInfo;
import jakarta.resource.spi.LocalTransaction;
import jakarta.resource.spi.ManagedConnection;
import jakarta.resource.spi.ManagedConnectionMetaData;
import java.io.PrintWriter;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.security.auth.Subject;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/** A connection in the server's pool. The broker is in this JVM, so a connection never breaks. Thread-safe. */
final class ParleyManagedConnection implements ManagedConnection {

    private final BrokerConnection connection;
    private final Set<Lease> leases = ConcurrentHashMap.newKeySet();
    private final List<ConnectionEventListener> listeners = new CopyOnWriteArrayList<>();
    private volatile @Nullable PrintWriter logWriter;

    ParleyManagedConnection(BrokerConnection connection) {
        this.connection = connection;
    }

    @Override
    public Object getConnection(@Nullable Subject subject, @Nullable ConnectionRequestInfo request) {
        Lease lease = new Lease(subject);
        adopt(lease);
        return lease;
    }

    @Override
    public void associateConnection(Object handle) throws ResourceException {
        if (!(handle instanceof Lease lease)) {
            throw new ResourceException(handle + " is not a connection of Parley's.");
        }
        adopt(lease);
    }

    @Override
    public void cleanup() {
        leases.forEach(lease -> lease.moveTo(null));
        connection.reset();
    }

    @Override
    public void destroy() {
        cleanup();
    }

    @Override
    public XAResource getXAResource() {
        return connection.xaResource();
    }

    @Override
    public LocalTransaction getLocalTransaction() {
        return new ContainerLocalTransaction(connection);
    }

    @Override
    public ManagedConnectionMetaData getMetaData() {
        return new ProductMetaData();
    }

    @Override
    public void addConnectionEventListener(ConnectionEventListener listener) {
        listeners.add(listener);
    }

    @Override
    public void removeConnectionEventListener(ConnectionEventListener listener) {
        listeners.remove(listener);
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return logWriter;
    }

    @Override
    public void setLogWriter(@Nullable PrintWriter logWriter) {
        this.logWriter = logWriter;
    }

    BrokerConnection connection() {
        return connection;
    }

    void forget(Lease lease) {
        leases.remove(lease);
    }

    void closed(Lease lease) {
        forget(lease);
        ConnectionEvent event = new ConnectionEvent(this, ConnectionEvent.CONNECTION_CLOSED);
        event.setConnectionHandle(lease);
        listeners.forEach(listener -> listener.connectionClosed(event));
    }

    private void adopt(Lease lease) {
        lease.moveTo(this);
        leases.add(lease);
    }
}
