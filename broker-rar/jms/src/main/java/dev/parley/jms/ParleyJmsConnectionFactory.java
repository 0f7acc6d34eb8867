package dev.parley.jms;

import dev.parley.jms.client.ConnectionConfig;
import dev.parley.jms.client.ConnectionSupplier;
import dev.parley.jms.provider.AbstractXAConnectionFactory;
import dev.parley.jms.routing.JmsBroker;
import dev.parley.jms.support.JmsOptions;
import dev.parley.runtime.Parley;
import dev.parley.runtime.broker.Broker;
import java.util.HashMap;
import java.util.Map;

/**
 * Jakarta Messaging on a broker inside this JVM, with no application server. It is a {@link jakarta.jms.ConnectionFactory} and an
 * {@link jakarta.jms.XAConnectionFactory}, and their variants for queues and topics. Thread-safe.
 *
 * <p>Its options are {@code autoCreate}, {@code allowedClasses}, {@code clientId}, {@code jmsUser} and {@code jmsPassword}. Those that are
 * left out come from system properties such as {@code parley.autoCreate}, or from variables such as {@code PARLEY_AUTO_CREATE}.
 */
public final class ParleyJmsConnectionFactory extends AbstractXAConnectionFactory implements AutoCloseable {
    private final Parley parley;
    private final boolean ownsBroker;
    private final ConnectionConfig config;

    /** A factory for a broker that stays the caller's to close. */
    public ParleyJmsConnectionFactory(Parley parley) {
        this(parley, Map.of());
    }

    /**
     * As {@link #ParleyJmsConnectionFactory(Parley)}, with options.
     *
     * @throws dev.parley.BrokerException if an option is unknown or wrong
     */
    public ParleyJmsConnectionFactory(Parley parley, Map<String, String> options) {
        this(JmsOptions.resolve(options), parley, false);
    }

    /**
     * Opens a broker of its own, which {@link #close()} closes.
     *
     * @param settings those of {@link Parley#open(Map)}, such as {@code store}, and this factory's options
     * @throws dev.parley.BrokerException if one is unknown or wrong, or the store cannot be opened
     */
    public ParleyJmsConnectionFactory(Map<String, String> settings) {
        this(JmsOptions.resolve(part(settings, true)), Parley.open(part(settings, false)), true);
    }

    private ParleyJmsConnectionFactory(JmsOptions options, Parley parley, boolean ownsBroker) {
        this.parley = parley;
        this.ownsBroker = ownsBroker;
        Broker broker = parley.internalBroker();
        config = new ConnectionConfig(
                new JmsBroker(broker, ParleyQueue::new, ParleyTopic::new),
                () -> ConnectionSupplier.to(broker.connect()),
                options,
                false);
    }

    /** Closes the broker, if this factory opened it. Close the connections first. */
    @Override
    public void close() {
        if (ownsBroker) {
            parley.close();
        }
    }

    @Override
    protected ConnectionConfig config() {
        return config;
    }

    private static Map<String, String> part(Map<String, String> settings, boolean options) {
        Map<String, String> part = new HashMap<>(settings);
        part.keySet().removeIf(name -> JmsOptions.NAMES.contains(name) != options);
        return part;
    }
}
