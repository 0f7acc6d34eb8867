package dev.parley.engine.request;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.store.Claim;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where a listener or a JMS consumer receives from.
 *
 * @param queue the queue's id; a single service may have moved to another since, so use {@link #queueIn}
 * @param service the id of the one service or mailbox whose messages it takes; null for all those on the queue
 * @param contracts the names of the contracts that it serves; all if empty
 * @param filter if given, messages come one at a time and in exact order, as JMS has them
 */
public record ReceiveSource(
        int queue,
        @Nullable Integer service,
        Set<String> contracts,
        int maxMessages,
        @Nullable MessageFilter filter) {

    /** Finds the queue and the contracts, or says which does not exist. */
    public static ReceiveSource of(Catalogs catalogs, QualifiedName queue, Set<String> contracts, int maxMessages) {
        Catalog known = catalogs.current();
        // Another node may have defined them just now.
        boolean complete = known.queues().find(queue).isPresent()
                && contracts.stream()
                        .allMatch(name -> known.contracts().find(name).isPresent());
        Catalog catalog = complete ? known : catalogs.latest();
        contracts.forEach(name -> catalog.contracts().require(name, ErrorNumber.NO_SUCH_CONTRACT, "contract"));
        return new ReceiveSource(catalog.queue(queue).id(), null, contracts, maxMessages, null);
    }

    /** The messages of one service or mailbox, even after it moves to another queue. */
    public static ReceiveSource ofService(Catalog catalog, int service, MessageFilter filter) {
        return new ReceiveSource(catalog.queueOf(service).id(), service, Set.of(), 1, filter);
    }

    public static ReceiveSource ofQueue(Queue queue, MessageFilter filter) {
        return new ReceiveSource(queue.id(), null, Set.of(), 1, filter);
    }

    /** The queue that is read under this catalog. It may have been dropped. */
    public Queue queueIn(Catalog catalog) {
        return service == null ? catalog.queues().get(queue) : catalog.queueOf(service);
    }

    public Set<Integer> servicesIn(Catalog catalog) {
        return service == null ? catalog.servicesOn(queue) : Set.of(service);
    }

    /** False once the queue, service or mailbox has been dropped. */
    public boolean existsIn(Catalog catalog) {
        return service == null ? catalog.queues().has(queue) : catalog.exists(service);
    }

    /** Whether the catalog lets a listener have messages. */
    public boolean isOpen(Catalog catalog) {
        Queue current = queueIn(catalog);
        return existsIn(catalog)
                && catalog.options().enabled()
                && current.enabled()
                && current.activation().enabled()
                && (contracts.isEmpty() || !contractsIn(catalog).isEmpty());
    }

    public Set<Integer> contractsIn(Catalog catalog) {
        return contracts.stream()
                .flatMap(name -> catalog.contracts().find(name).stream())
                .map(Contract::id)
                .collect(Collectors.toSet());
    }

    /**
     * Whether this source's readers count towards the queue's limit. A service's readers follow it to another queue.
     */
    public boolean isOn(int queueId, Catalog catalog) {
        return service == null ? queue == queueId : catalog.servicesOn(queueId).contains(service);
    }

    /**
     * The MAX_QUEUE_READERS of the source's current queue; null for no limit. All listeners on that queue share it.
     * Each node counts its own readers against it, and a store with several nodes counts those of all nodes.
     */
    public Claim.@Nullable ReaderLimit readerLimit(Catalog catalog) {
        Queue current = queueIn(catalog);
        Integer readers = current.activation().maxReaders();
        return readers == null ? null : new Claim.ReaderLimit(current.id(), readers);
    }
}
