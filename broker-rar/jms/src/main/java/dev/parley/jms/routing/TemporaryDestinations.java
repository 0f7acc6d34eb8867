package dev.parley.jms.routing;

import dev.parley.jms.destination.DestinationAddress;
import dev.parley.jms.destination.Temporary;
import dev.parley.jms.support.JmsErrors;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The temporary queues and topics that one connection owns. Thread-safe. */
public final class TemporaryDestinations implements Temporary.Owner {
    private final SubscriptionRegistry registry;
    private final Map<String, Integer> consumers = new ConcurrentHashMap<>();
    private final Map<String, SubscriptionRegistry.Registration> own = new ConcurrentHashMap<>();

    public TemporaryDestinations(SubscriptionRegistry registry) {

        this.registry = registry;
    }

    public <T extends Temporary> T add(T destination) throws JMSException {
        String name = destination.toString();
        own.put(name, JmsErrors.checked(() -> registry.temporary(name)));
        return destination;
    }

    public void requireOwn(String name) throws InvalidDestinationException {
        if (!own.containsKey(name)) {
            throw new InvalidDestinationException(
                    "'" + name
                            + "' has been deleted, or is another connection's. Only the connection that made it can consume from it.");
        }
    }

    public void consumerOpened(DestinationAddress address) {
        if (address.isTemporary()) {
            consumers.merge(address.name(), 1, Integer::sum);
        }
    }

    public void consumerClosed(DestinationAddress address) {
        if (address.isTemporary()) {
            consumers.computeIfPresent(address.name(), (name, count) -> count > 1 ? count - 1 : null);
        }
    }

    /** Deleting it a second time does nothing. */
    @Override
    public void delete(String name) throws JMSException {
        if (consumers.containsKey(name)) {
            throw new IllegalStateException("'" + name + "' has a consumer. Close that first.");
        }
        SubscriptionRegistry.Registration registration = own.remove(name);
        if (registration != null) {
            registration.close();
        } else if (registry.exists(name)) {
            throw Temporary.notOwned(name);
        }
    }

    public void close() {
        own.values().forEach(SubscriptionRegistry.Registration::close);
        own.clear();
    }
}
