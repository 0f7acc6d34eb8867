package dev.parley.engine.catalog;

import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** One version of the broker's definitions, built-in ones included. Immutable. */
public final class Catalog {

    /** Objects below this id are built in. Ids are shared by all kinds of object, and never reused. */
    public static final int FIRST_USER_ID = 65536;

    private final long version;
    private final Definitions definitions;
    private final Index<QualifiedName, SchemaCollection> schemaCollections;
    private final Index<String, MessageType> messageTypes;
    private final Index<String, Contract> contracts;
    private final Index<QualifiedName, Queue> queues;
    private final Index<String, Service> services;
    private final Map<Integer, Set<Integer>> servicesByQueue;

    /** Version 0 is a store in which nothing has been defined yet. */
    public Catalog(long version, Definitions definitions) {
        this.version = version;
        this.definitions = definitions;
        schemaCollections = new Index<>(definitions.schemaCollections(), SchemaCollection::id, SchemaCollection::name);
        messageTypes = new Index<>(definitions.messageTypes(), MessageType::id, MessageType::name);
        contracts = new Index<>(definitions.contracts(), Contract::id, Contract::name);
        queues = new Index<>(definitions.queues(), Queue::id, Queue::name);
        services = new Index<>(definitions.services(), Service::id, Service::name);
        servicesByQueue = definitions.services().stream()
                .collect(Collectors.groupingBy(
                        Service::queue, Collectors.mapping(Service::id, Collectors.toUnmodifiableSet())));
    }

    public long version() {
        return version;
    }

    public Definitions definitions() {
        return definitions;
    }

    public Index<QualifiedName, SchemaCollection> schemaCollections() {
        return schemaCollections;
    }

    public Index<String, MessageType> messageTypes() {
        return messageTypes;
    }

    public Index<String, Contract> contracts() {
        return contracts;
    }

    public Index<QualifiedName, Queue> queues() {
        return queues;
    }

    public Index<String, Service> services() {
        return services;
    }

    /** The ids of the services that use a queue. */
    public Set<Integer> servicesOn(int queue) {
        return servicesByQueue.getOrDefault(queue, Set.of());
    }

    /** The queue of a service, by the service's id. */
    public Queue queueOf(int service) {
        return queues.get(services.get(service).queue());
    }
}
