package dev.parley.engine.monitor;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.parley.admin.ClientInfo;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.node.Catalogs;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/** This node's remote clients, as their ports report them. A reading takes no lock, and costs no I/O. Thread-safe. */
public final class ClientRegistry {
    private final Catalogs catalogs;
    private final InstantSource clock;
    private final Set<PortMonitor> ports = ConcurrentHashMap.newKeySet();

    public ClientRegistry(Catalogs catalogs, InstantSource clock) {
        this.catalogs = catalogs;
        this.clock = clock;
    }

    /** Shows a port until the result is closed. {@code waiting} counts its consumers that wait for a store connection. */
    public PortMonitor open(IntSupplier waiting) {
        PortMonitor port = new PortMonitor(clock, waiting, ports::remove);
        ports.add(port);
        return port;
    }

    /** The oldest first. */
    public List<ClientInfo> rows() {
        Catalog catalog = catalogs.current();
        return clients()
                .map(client -> client.row(catalog))
                .sorted(Comparator.comparing(ClientInfo::connectedAt).thenComparing(ClientInfo::id))
                .toList();
    }

    /** Empty while no port is open. */
    public Optional<ClientFigures> figures() {
        List<PortMonitor> open = List.copyOf(ports);
        if (open.isEmpty()) {
            return Optional.empty();
        }
        List<ConsumerMonitor> consumers = consumers().toList();
        return Optional.of(new ClientFigures(
                clients().count(),
                consumers.size(),
                queues().collect(groupingBy(queue -> queue.name().toString(), counting())),
                consumers.stream().mapToLong(ConsumerMonitor::unsettled).sum(),
                open.stream().mapToLong(PortMonitor::waiting).sum(),
                open.stream().mapToLong(PortMonitor::failedSignOns).sum(),
                open.stream().mapToLong(PortMonitor::refusedConnections).sum(),
                open.stream().mapToLong(PortMonitor::rejectedSends).sum()));
    }

    /** The handles of the dialogs that have a consumer of their own. */
    public Set<UUID> dialogsRead() {
        return consumers()
                .map(ConsumerMonitor::subject)
                .filter(subject -> subject.kind() == ClientInfo.Consumer.Kind.DIALOG)
                .map(subject -> UUID.fromString(subject.address()))
                .collect(toSet());
    }

    /** The ids of the queues that have a consumer, with or without credit. */
    Set<Integer> queuesRead() {
        return queues().map(Queue::id).collect(toSet());
    }

    private Stream<Queue> queues() {
        return consumers().flatMap(consumer -> consumer.subject().queue().apply(catalogs.current()).stream());
    }

    private Stream<ClientMonitor> clients() {
        return ports.stream().flatMap(PortMonitor::clients);
    }

    private Stream<ConsumerMonitor> consumers() {
        return clients().flatMap(ClientMonitor::consumers);
    }
}
