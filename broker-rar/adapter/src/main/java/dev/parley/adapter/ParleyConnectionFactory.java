package dev.parley.adapter;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.adapter.outbound.ServerPool;
import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.BrokerViews;
import dev.parley.engine.security.Caller;
import dev.parley.engine.security.Credentials;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.session.BrokerConnection;
import dev.parley.runtime.session.ConnectionSession;
import jakarta.resource.Referenceable;
import jakarta.resource.spi.ConnectionManager;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import javax.naming.Reference;
import org.jspecify.annotations.Nullable;

/** The connection factory for dialogs, which applications get from JNDI. Thread-safe. */
public final class ParleyConnectionFactory implements BrokerConnectionFactory, Referenceable, Serializable {

    private static final long serialVersionUID = 1L;

    private final ParleyManagedConnectionFactory connections;
    private final ServerPool pool;
    private volatile @Nullable Reference reference;

    ParleyConnectionFactory(ParleyManagedConnectionFactory connections, ConnectionManager pool) {
        this.connections = connections;
        this.pool = new ServerPool(connections, pool);
    }

    @Override
    public BrokerSession createSession() {
        return open(null);
    }

    @Override
    public BrokerSession createSession(String login, String password) {
        return open(new Credentials(login, password));
    }

    @Override
    public void applyDefinitions() {
        broker().definitions().applyRequired(Thread.currentThread().getContextClassLoader());
    }

    @Override
    public void applyDefinitions(Path script) {
        administered("apply a script").definitions().apply(script);
    }

    @Override
    public void execute(String statements) {
        Broker broker = broker();
        broker.definitions().execute(statements, caller(broker));
    }

    @Override
    public BrokerViews views() {
        return administered("read the views").views();
    }

    @Override
    public BrokerRepairs repairs() {
        return administered("repair").repairs();
    }

    @Override
    public @Nullable Reference getReference() {
        return reference;
    }

    @Override
    public void setReference(Reference reference) {
        this.reference = reference;
    }

    /** The pool of {@link ServerPool#defaultFactory()}, if that factory is running on this broker. */
    static Optional<ServerPool> defaultPoolOf(Broker broker) {
        try {
            return ServerPool.defaultFactory() instanceof ParleyConnectionFactory factory
                            && factory.broker().id().equals(broker.id())
                    ? Optional.of(factory.pool)
                    : Optional.empty();
        } catch (ClassCastException | BrokerException noPool) {
            return Optional.empty();
        }
    }

    private Broker broker() {
        return connections.adapter().broker();
    }

    /** The container's credentials take precedence over the caller's, as the connector specification requires. */
    private BrokerSession open(@Nullable Credentials given) {
        Broker broker = connections.brokerForCaller();
        Credentials container = pool.signOn();
        Supplier<Caller> caller = broker.signOn(container != null ? container : given);
        BrokerConnection connection = pool.connect(broker, connections.adapter().transactions());
        return new ConnectionSession(() -> connection, caller);
    }

    private Broker administered(String act) {
        Broker broker = broker();
        broker.requireAdministrator(caller(broker), act);
        return broker;
    }

    private Caller caller(Broker broker) {
        Credentials container = pool.signOn();
        // With credentials, the application's script is applied first, since it may create the login.
        return (container == null ? broker : connections.brokerForCaller())
                .signOn(container)
                .get();
    }
}
