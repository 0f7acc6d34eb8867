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
import dev.parley.jms.support.JmsOptions;
import dev.parley.wildfly.spi.JmsObjects;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import java.util.Map;

/** Makes the destinations and connection factories that the subsystem binds. Thread-safe. */
public final class SubsystemJms implements JmsObjects {

    /** Only the subsystem loads this service, so the adapter learns here that there is one. */
    public SubsystemJms() {
        JmsServer.INSTANCE.useSubsystem();
    }

    @Override
    public Queue queue(String name) {
        return declared(new ParleyQueue(name));
    }

    @Override
    public Topic topic(String name) {
        return declared(new ParleyTopic(name));
    }

    @Override
    public ConnectionFactory connectionFactory(Map<String, String> options, boolean transactional) {
        try {
            return new JmsSubsystemFactory(options, transactional);
        } catch (BrokerException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private static <D extends Destination> D declared(D destination) {
        try {
            DestinationAddress address = DestinationNameCheck.resolveNew(
                    DestinationAddress.of(destination), JmsOptions.resolve(SubsystemSettings.forJms(Map.of())));
            if (address.kind() == DestinationAddress.Kind.SERVICE) {
                QueueResolver.requireCreatable(address.name());
            }
            JmsServer.INSTANCE.declare(address);
            return destination;
        } catch (JMSException | BrokerException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }
}
