package dev.parley.engine.catalog;

import java.util.List;
import java.util.Map;

/**
 * What a catalog holds.
 *
 * @param nextId the id of the next object to be created
 * @param declared what applied scripts last said, by object and option, so that an unchanged script undoes no later
 *     change
 */
public record Definitions(
        int nextId,
        List<SchemaCollection> schemaCollections,
        List<MessageType> messageTypes,
        List<Contract> contracts,
        List<Queue> queues,
        List<Service> services,
        Map<String, String> declared) {

    /** A new broker. */
    public static final Definitions BUILT_IN = new Definitions(
            Catalog.FIRST_USER_ID, List.of(), BuiltIn.MESSAGE_TYPES, BuiltIn.CONTRACTS, List.of(), List.of(), Map.of());

    public Definitions {
        schemaCollections = List.copyOf(schemaCollections);
        messageTypes = List.copyOf(messageTypes);
        contracts = List.copyOf(contracts);
        queues = List.copyOf(queues);
        services = List.copyOf(services);
        declared = Map.copyOf(declared);
    }

    /** These definitions with one queue replaced. */
    public Definitions with(Queue changed) {
        List<Queue> replaced = queues.stream()
                .map(queue -> queue.id() == changed.id() ? changed : queue)
                .toList();
        return new Definitions(nextId, schemaCollections, messageTypes, contracts, replaced, services, declared);
    }
}
