package dev.parley.adapter.subsystem;

import dev.parley.BrokerException;
import dev.parley.adapter.JmsServer;
import dev.parley.adapter.JmsSubsystemFactory;
import dev.parley.adapter.broker.SubsystemSettings;
import dev.parley.jms.ParleyQueue;
import dev.parley.jms.ParleyTopic;
import dev.parley.jms.destination.DestinationAddress;
import dev.parley.jms.destination.DestinationNameCheck;
import dev.parley.jms.routing.QueueResolver;
import dev.parley.jms.support.DeclaredRedelivery;
import dev.parley.jms.support.JmsOptions;
import dev.parley.wildfly.spi.JmsObjects;
import dev.parley.wildfly.spi.Redelivery;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the destinations and connection factories that the subsystem binds. Thread-safe. */
public final class SubsystemJms implements JmsObjects {

    /** Only the subsystem loads this service, so the adapter learns here that there is one. */
    public SubsystemJms() {
        JmsServer.INSTANCE.useSubsystem();
    }

    @Override
    public Queue queue(String name) {
        Queue queue = new ParleyQueue(name);
        String declared = declare(queue).name();
        if (JmsServer.INSTANCE.redeliveryOf(declared).isEmpty()) {
            JmsServer.INSTANCE.declareRedelivery(declared, withDefaults(Redelivery.UNSPECIFIED));
        }
        return queue;
    }

    @Override
    public Queue queue(String name, Redelivery redelivery) {
        Queue queue = new ParleyQueue(name);
        JmsServer.INSTANCE.declareRedelivery(declare(queue).name(), withDefaults(redelivery));
        return queue;
    }

    @Override
    public Topic topic(String name) {
        Topic topic = new ParleyTopic(name);
        declare(topic);
        return topic;
    }

    @Override
    public ConnectionFactory connectionFactory(Map<String, String> options, boolean transactional) {
        try {
            return new JmsSubsystemFactory(options, transactional);
        } catch (BrokerException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** Null if neither the queue nor the subsystem says anything. */
    private static @Nullable DeclaredRedelivery withDefaults(Redelivery own) {
        Redelivery all = new Redelivery(
                orDefault(own.attempts(), "maxDeliveryAttempts"),
                orDefault(own.firstPause(), "redeliveryDelay"),
                orDefault(own.longestPause(), "maxRedeliveryDelay"));
        return all.equals(Redelivery.UNSPECIFIED)
                ? null
                : new DeclaredRedelivery(
                        all.attempts(), all.firstPause(), all.longestPause(), own.equals(Redelivery.UNSPECIFIED));
    }

    private static @Nullable Integer orDefault(@Nullable Integer own, String attribute) {
        return own != null ? own : SubsystemSettings.number(attribute);
    }

    private static DestinationAddress declare(Destination destination) {
        try {
            DestinationAddress address = DestinationNameCheck.resolveNew(
                    DestinationAddress.of(destination), JmsOptions.resolve(SubsystemSettings.forJms(Map.of())));
            if (address.kind() == DestinationAddress.Kind.SERVICE) {
                QueueResolver.requireCreatable(address.name());
            }
            JmsServer.INSTANCE.declare(address);
            return address;
        } catch (JMSException | BrokerException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }
}
