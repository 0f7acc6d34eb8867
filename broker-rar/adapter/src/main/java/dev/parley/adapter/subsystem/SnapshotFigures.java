package dev.parley.adapter.subsystem;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.BuiltIn;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.inspect.MetricsSnapshot;
import dev.parley.jms.destination.ArtemisNames;
import dev.parley.jms.destination.DestinationAddress;
import dev.parley.wildfly.spi.BrokerManagement;
import dev.parley.wildfly.spi.BrokerManagement.QueueFigures;
import jakarta.jms.InvalidDestinationException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The queues of one snapshot, by the names that the management model has for them. Immutable. */
final class SnapshotFigures implements BrokerManagement.Figures {
    private final QueueNames names;
    private final Map<String, QueueFigures> byQualifiedName = new HashMap<>();

    SnapshotFigures(MetricsSnapshot snapshot, QueueNames names) {
        this.names = names;
        // A snapshot has the queue of the subscriptions only once that has been used.
        String mailboxes = BuiltIn.MAILBOX_QUEUE.name().toString();
        byQualifiedName.put(mailboxes, new QueueFigures(mailboxes, true, 0, 0, 0, 0, 0));
        for (MetricsSnapshot.QueueFigures queue : snapshot.queues()) {
            byQualifiedName.put(
                    queue.name(),
                    new QueueFigures(
                            queue.name(),
                            queue.enabled(),
                            queue.depth(),
                            queue.delayed(),
                            queue.oldestAge().toMillis(),
                            queue.arrivals(),
                            queue.use().held().bytes()));
        }
    }

    @Override
    public Optional<QueueFigures> ofQueue(String name) {
        return names.find(name).flatMap(this::of);
    }

    @Override
    public Optional<QueueFigures> ofJmsQueue(String name) {
        try {
            DestinationAddress address = DestinationAddress.ofQueue(name);
            if (address.kind() == DestinationAddress.Kind.BROKER_QUEUE) {
                return names.catalog()
                        .queues()
                        .find(QualifiedName.parse(address.name()))
                        .flatMap(queue -> of(queue.name()));
            }
            return ofService(address.name())
                    .or(() -> ofService(ArtemisNames.withoutPrefix(address).name()));
        } catch (InvalidDestinationException | BrokerException noDestination) {
            return Optional.empty();
        }
    }

    private Optional<QueueFigures> ofService(String name) {
        Catalog catalog = names.catalog();
        return catalog.services()
                .find(name)
                .flatMap(service -> of(catalog.queueOf(service.id()).name()));
    }

    private Optional<QueueFigures> of(QualifiedName queue) {
        return Optional.ofNullable(byQualifiedName.get(queue.toString()));
    }
}
