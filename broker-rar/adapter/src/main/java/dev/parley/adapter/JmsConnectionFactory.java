package dev.parley.adapter;

import dev.parley.adapter.broker.SubsystemSettings;
import dev.parley.adapter.outbound.ServerPool;
import dev.parley.engine.security.Credentials;
import dev.parley.jms.client.ConnectionConfig;
import dev.parley.jms.client.ConnectionSupplier;
import dev.parley.jms.provider.AbstractXAConnectionFactory;
import dev.parley.jms.support.JmsOptions;
import dev.parley.runtime.broker.Broker;
import jakarta.resource.Referenceable;
import jakarta.resource.spi.ConnectionManager;
import java.io.Serializable;
import javax.naming.Reference;
import org.jspecify.annotations.Nullable;

/**
 * The JMS connection factory that applications get from JNDI. Each session joins its thread's JTA transaction.
 * Thread-safe.
 */
public final class JmsConnectionFactory extends AbstractXAConnectionFactory implements Referenceable, Serializable {

    private static final long serialVersionUID = 1L;

    private final JmsManagedConnectionFactory connections;
    private final ServerPool pool;
    private transient volatile @Nullable JmsOptions options;
    private volatile @Nullable Reference reference;

    JmsConnectionFactory(JmsManagedConnectionFactory connections, ConnectionManager pool) {
        this.connections = connections;
        this.pool = new ServerPool(connections, pool);
    }

    @Override
    public @Nullable Reference getReference() {
        return reference;
    }

    @Override
    public void setReference(Reference reference) {
        this.reference = reference;
    }

    @Override
    protected ConnectionConfig config() {
        return joiningJta(options());
    }

    @Override
    protected @Nullable Credentials containerSignOn() {
        return pool.signOn();
    }

    ConnectionConfig joiningJta(JmsOptions chosen) {
        Broker broker = connections.brokerForCaller();
        return new ConnectionConfig(
                JmsServer.INSTANCE.jmsOn(broker),
                () -> ConnectionSupplier.to(
                        pool.connect(broker, connections.adapter().transactions())),
                chosen,
                true);
    }

    /** For connections to this pool's broker that work as they do outside a server. */
    ConnectionConfig ignoringJta(JmsOptions chosen) {
        Broker broker = connections.brokerForCaller();
        return new ConnectionConfig(
                JmsServer.INSTANCE.jmsOn(broker),
                () -> ConnectionSupplier.to(broker.connect().ignoringJta()),
                chosen,
                false);
    }

    JmsOptions options() {
        JmsOptions known = options;
        if (known == null) {
            known = JmsOptions.resolve(SubsystemSettings.forJms(connections.properties()));
            options = known;
        }
        return known;
    }
}
