package dev.parley.adapter;

import dev.parley.adapter.broker.SubsystemSettings;
import dev.parley.adapter.wildfly.JmsDeployments;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.jms.ParleyQueue;
import dev.parley.jms.ParleyTopic;
import dev.parley.jms.destination.DestinationAddress;
import dev.parley.jms.routing.JmsBroker;
import dev.parley.jms.support.DeclaredRedelivery;
import dev.parley.jms.support.JmsHost;
import dev.parley.jms.support.JmsOptions;
import dev.parley.runtime.broker.Broker;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What this server tells the JMS provider: the destinations that it defines, and its applications. Thread-safe. */
public final class JmsServer implements JmsHost {

    /** The AMQP port finds this class with {@link java.util.ServiceLoader}. */
    public static final class Registered implements JmsHost.Provider {
        @Override
        public JmsHost host() {
            return INSTANCE;
        }
    }

    /** One for the archive, as the subsystem declares destinations before any adapter has started. */
    public static final JmsServer INSTANCE = new JmsServer();

    private final Set<String> queues = ConcurrentHashMap.newKeySet();
    private final Set<String> topics = ConcurrentHashMap.newKeySet();
    private final Map<String, DeclaredRedelivery> redeliveries = new ConcurrentHashMap<>();
    private volatile boolean subsystem;

    JmsServer() {}

    public void useSubsystem() {
        queues.add(PoisonHandling.DEAD_LETTERS);
        subsystem = true;
    }

    public void declare(DestinationAddress address) {
        if (address.isPlain()) {
            (address.isTopic() ? topics : queues).add(address.name());
        }
    }

    /** Replaces the queue's earlier settings. With null, it has none. */
    public void declareRedelivery(String queue, @Nullable DeclaredRedelivery redelivery) {
        redeliveries.compute(queue, (unused, old) -> redelivery);
    }

    @Override
    public Optional<DeclaredRedelivery> redeliveryOf(String queue) {
        return Optional.ofNullable(redeliveries.get(queue));
    }

    @Override
    public JmsOptions options() {
        return JmsOptions.resolve(SubsystemSettings.forJms(Map.of()));
    }

    @Override
    public boolean hasSubsystem() {
        return subsystem;
    }

    @Override
    public boolean declaresQueue(String name) {
        return queues.contains(name);
    }

    @Override
    public boolean isApplication(ClassLoader loader) {
        return JmsDeployments.isApplication(loader);
    }

    @Override
    public boolean isApplicationClass(ClassLoader application, Class<?> type) {
        return JmsDeployments.includes(application, type.getClassLoader());
    }

    @Override
    public boolean isUndeployed(ClassLoader application) {
        return JmsDeployments.isUndeployed(application);
    }

    boolean declares(String name, boolean topic) {
        return (topic ? topics : queues).contains(name);
    }

    JmsBroker jmsOn(Broker broker) {
        return new JmsBroker(broker, ParleyQueue::new, ParleyTopic::new, this);
    }
}
