package dev.parley.engine.catalog;

import dev.parley.BrokerException;
import dev.parley.Validation;
import dev.parley.engine.xml.SchemaSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Definitions being changed, under the rules of DDL. For one thread. A refused change throws a
 * {@link BrokerException}.
 */
public final class Draft {

    private static final int TYPE_REPEATED = 8403;
    private static final int CONTRACT_REPEATED = 8404;
    private static final int INITIATOR_SILENT = 8492;

    private final Shelf<QualifiedName, SchemaCollection> schemaCollections;
    private final Shelf<String, MessageType> messageTypes;
    private final Shelf<String, Contract> contracts;
    private final Shelf<QualifiedName, Queue> queues;
    private final Shelf<String, Service> services;
    private int nextId;

    /** One line of a contract. */
    public record Usage(MessageType type, SentBy sentBy) {}

    public Draft(Definitions from) {
        schemaCollections = new Shelf<>(
                "XML schema collection", from.schemaCollections(), SchemaCollection::id, SchemaCollection::name);
        messageTypes = new Shelf<>("message type", from.messageTypes(), MessageType::id, MessageType::name);
        contracts = new Shelf<>("contract", from.contracts(), Contract::id, Contract::name);
        queues = new Shelf<>("queue", from.queues(), Queue::id, Queue::name);
        services = new Shelf<>("service", from.services(), Service::id, Service::name);
        nextId = from.nextId();
    }

    public Shelf<QualifiedName, SchemaCollection> schemaCollections() {
        return schemaCollections;
    }

    public Shelf<String, MessageType> messageTypes() {
        return messageTypes;
    }

    public Shelf<String, Contract> contracts() {
        return contracts;
    }

    public Shelf<QualifiedName, Queue> queues() {
        return queues;
    }

    public Shelf<String, Service> services() {
        return services;
    }

    public void createSchemaCollection(QualifiedName name, String source) {
        SchemaSet.compile(name, source);
        schemaCollections.add(new SchemaCollection(nextId++, Limits.name(name), source));
    }

    public void alterSchemaCollection(SchemaCollection collection, String source) {
        SchemaSet.compile(collection.name(), source);
        schemaCollections.replace(new SchemaCollection(collection.id(), collection.name(), source));
    }

    /** The collection is given exactly when the validation is VALID_XML. */
    public void createMessageType(String name, Validation validation, @Nullable SchemaCollection schemas) {
        messageTypes.add(new MessageType(nextId++, Limits.name(name), validation, idOf(schemas)));
    }

    public void alterMessageType(MessageType type, Validation validation, @Nullable SchemaCollection schemas) {
        messageTypes.replace(new MessageType(type.id(), type.name(), validation, idOf(schemas)));
    }

    public void createContract(String name, List<Usage> usages) {
        contracts.add(new Contract(nextId++, Limits.name(name), termsOf(name, usages)));
    }

    /** What a contract with these lines would hold. */
    public static Map<Integer, SentBy> termsOf(String contract, List<Usage> usages) {
        Map<Integer, SentBy> terms = new HashMap<>();
        for (Usage usage : usages) {
            if (terms.put(usage.type().id(), usage.sentBy()) != null) {
                throw new BrokerException(
                        TYPE_REPEATED,
                        "Contract " + QualifiedName.quote(contract) + " lists message type "
                                + QualifiedName.quote(usage.type().name())
                                + " twice. List it once, SENT BY ANY if both sides send it.");
            }
        }
        if (terms.values().stream().noneMatch(sentBy -> sentBy.allows(true))) {
            throw new BrokerException(
                    INITIATOR_SILENT,
                    "Contract " + QualifiedName.quote(contract) + " lets the initiator send nothing, so no dialog"
                            + " could start. Make a message type SENT BY INITIATOR or ANY.");
        }
        return terms;
    }

    /** The queue has the default options, until {@link #alterQueue} gives it others. */
    public void createQueue(QualifiedName name) {
        queues.add(Queue.withDefaults(nextId++, Limits.queueName(name)));
    }

    public void alterQueue(Queue changed) {
        queues.replace(changed);
    }

    public void createService(String name, Queue queue, List<Contract> accepted) {
        services.add(new Service(nextId++, Limits.name(name), queue.id(), idsOf(name, accepted)));
    }

    public void alterService(Service changed) {
        services.replace(changed);
    }

    /** What a service with this list of contracts would hold. */
    public static Set<Integer> idsOf(String service, List<Contract> accepted) {
        Set<Integer> ids = new HashSet<>();
        for (Contract contract : accepted) {
            if (!ids.add(contract.id())) {
                throw new BrokerException(
                        CONTRACT_REPEATED,
                        "Service " + QualifiedName.quote(service) + " lists contract "
                                + QualifiedName.quote(contract.name()) + " twice. List it once.");
            }
        }
        return ids;
    }

    /** The result, with the given {@link Definitions#declared()}. */
    public Definitions finish(Map<String, String> declared) {
        return new Definitions(
                nextId,
                schemaCollections.all(),
                messageTypes.all(),
                contracts.all(),
                queues.all(),
                services.all(),
                declared);
    }

    private static @Nullable Integer idOf(@Nullable SchemaCollection schemas) {
        return schemas == null ? null : schemas.id();
    }
}
