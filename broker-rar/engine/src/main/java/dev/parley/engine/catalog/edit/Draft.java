package dev.parley.engine.catalog.edit;

import dev.parley.BrokerException;
import dev.parley.Validation;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.name.DefinitionLimits;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.DatabaseOptions;
import dev.parley.engine.catalog.object.DisruptiveChange;
import dev.parley.engine.catalog.object.EventNotification;
import dev.parley.engine.catalog.object.MasterKey;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.catalog.object.Priority;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.catalog.object.SchemaCollection;
import dev.parley.engine.catalog.object.SentBy;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.catalog.object.Topic;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.xml.SchemaSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Definitions being changed, under the rules of DDL. For one thread. A refused change throws a
 * {@link BrokerException}.
 */
public final class Draft {

    private final DraftIndex<QualifiedName, SchemaCollection> schemaCollections;
    private final DraftIndex<String, MessageType> messageTypes;
    private final DraftIndex<String, Contract> contracts;
    private final DraftIndex<QualifiedName, Queue> queues;
    private final DraftIndex<String, Service> services;
    private final DraftIndex<Name, Priority> priorities;
    private final DraftIndex<EventNotification.Key, EventNotification> notifications;

    private final DraftIndex<String, Topic> topics;
    private final Routing routing;
    private final Keys keys;
    private final Principals principals;
    private final Grants grants;
    private final List<DisruptiveChange> disruptiveChanges;
    private final List<CatalogObject> dropped;
    private DatabaseOptions options;
    private int nextId;

    /** One message type in a contract's definition, with the side that may send it. */
    public record Usage(MessageType type, SentBy sentBy) {}

    public Draft(Definitions from) {
        schemaCollections = new DraftIndex<>("XML schema collection", from.schemaCollections(), SchemaCollection::name);
        messageTypes = new DraftIndex<>("message type", from.messageTypes(), MessageType::name);
        contracts = new DraftIndex<>("contract", from.contracts(), Contract::name);
        queues = new DraftIndex<>("queue", from.queues(), Queue::name);
        services = new DraftIndex<>("service", from.services(), Service::name);
        priorities = new DraftIndex<>("broker priority", from.all(Priority.class), Priority::name);
        notifications =
                new DraftIndex<>("event notification", from.all(EventNotification.class), EventNotification::key);

        topics = new DraftIndex<>("topic", from.all(Topic.class), Topic::name);
        disruptiveChanges = new ArrayList<>(from.all(DisruptiveChange.class));
        dropped = new ArrayList<>(from.dropped());
        dropped.removeIf(MasterKey.class::isInstance);
        routing = new Routing(this, from);
        keys = new Keys(this, from);
        principals = new Principals(this, from);
        grants = new Grants(this, from);
        options = from.options();
        nextId = from.nextId();
    }

    public DraftIndex<QualifiedName, SchemaCollection> schemaCollections() {
        return schemaCollections;
    }

    public DraftIndex<String, MessageType> messageTypes() {
        return messageTypes;
    }

    public DraftIndex<String, Contract> contracts() {
        return contracts;
    }

    public DraftIndex<QualifiedName, Queue> queues() {
        return queues;
    }

    public DraftIndex<String, Service> services() {
        return services;
    }

    public DraftIndex<Name, Priority> priorities() {
        return priorities;
    }

    public DraftIndex<EventNotification.Key, EventNotification> notifications() {
        return notifications;
    }

    /** Finds the topic that a statement names, and defines it if this is its first mention. */
    public Topic topic(String name) {
        if (name.startsWith(Topic.TEMPORARY_PREFIX)) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT,
                    "Topic '" + name + "' is temporary and takes no permissions. Name another topic.");
        }
        if (topics.find(name).isEmpty()) {
            topics.add(new Topic(nextId++, DefinitionLimits.name(name)));
        }
        return topics.get(name);
    }

    public Routing routing() {
        return routing;
    }

    public Keys keys() {
        return keys;
    }

    public Principals principals() {
        return principals;
    }

    public Grants grants() {
        return grants;
    }

    public Drops drop() {
        return new Drops(this);
    }

    public void createSchemaCollection(QualifiedName name, String source) {
        SchemaSet.compile(name, source);
        schemaCollections.add(new SchemaCollection(nextId++, DefinitionLimits.name(name), source));
    }

    public void alterSchemaCollection(SchemaCollection collection, String source) {
        SchemaSet.compile(collection.name(), source);
        schemaCollections.replace(new SchemaCollection(collection.id(), collection.name(), source));
    }

    /** {@code schemas} is null unless the validation is VALID_XML. */
    public void createMessageType(String name, Validation validation, @Nullable SchemaCollection schemas) {
        messageTypes.add(new MessageType(nextId++, DefinitionLimits.name(name), validation, idOf(schemas)));
    }

    public void alterMessageType(MessageType type, Validation validation, @Nullable SchemaCollection schemas) {
        messageTypes.replace(new MessageType(type.id(), type.name(), validation, idOf(schemas)));
    }

    public void createContract(String name, List<Usage> usages) {
        contracts.add(new Contract(nextId++, DefinitionLimits.name(name), termsOf(name, usages)));
    }

    /** Checks the message types of a contract's definition, and returns who may send each, by the type's id. */
    public static Map<Integer, SentBy> termsOf(String contract, List<Usage> usages) {
        Map<Integer, SentBy> terms = new HashMap<>();
        for (Usage usage : usages) {
            if (terms.put(usage.type().id(), usage.sentBy()) != null) {
                throw new BrokerException(
                        ErrorNumber.TYPE_LISTED_TWICE,
                        "Contract " + QualifiedName.quote(contract) + " lists message type "
                                + QualifiedName.quote(usage.type().name())
                                + " twice. List it once, SENT BY ANY if both sides send it.");
            }
        }
        if (terms.values().stream().noneMatch(sentBy -> sentBy.allows(true))) {
            throw new BrokerException(
                    ErrorNumber.INITIATOR_CANNOT_SEND,
                    "Contract " + QualifiedName.quote(contract) + " lets the initiator send nothing, so no dialog"
                            + " could start. Make a message type SENT BY INITIATOR or ANY.");
        }
        return terms;
    }

    /** The queue has the default options, until {@link #alterQueue} gives it others. */
    public void createQueue(QualifiedName name) {
        queues.add(Queue.withDefaults(nextId++, DefinitionLimits.queueName(name)));
    }

    public void alterQueue(Queue changed) {
        if (changed.activation().runsProcedure()
                && notifications.all().stream().anyMatch(notification -> activates(notification, changed))) {
            throw new BrokerException(
                    ErrorNumber.ACTIVATION_BESIDE_NOTIFICATION,
                    "Queue " + changed.name()
                            + " has a QUEUE_ACTIVATION event notification, so it cannot activate a procedure as well. Drop the notification first.");
        }
        queues.replace(changed);
    }

    /** Disables a queue because of a message. Does nothing if the queue has gone or is disabled already. */
    public void poison(int queue, long at, UUID dialog, long sequence, int failures) {
        queues.all().stream()
                .filter(found -> found.id() == queue && found.enabled() && !found.isBuiltIn())
                .forEach(found -> queues.replace(
                        found.disabledBy(new Queue.Poisoning(nextId++, at, dialog, sequence, failures))));
    }

    public void createService(String name, Queue queue, List<Contract> accepted) {
        services.add(new Service(nextId++, DefinitionLimits.name(name), queue.id(), idsOf(name, accepted)));
    }

    /**
     * If the queue changes, the service's messages move with it. Dialogs on a contract that it no longer accepts fail.
     */
    public void alterService(Service changed) {
        Service before = services.get(changed.name());
        services.replace(changed);
        before.contracts().stream()
                .sorted()
                .filter(contract -> !changed.contracts().contains(contract))
                .forEach(contract ->
                        recordDisruptiveChange(DisruptiveChange.Kind.CONTRACT_WITHDRAWN, changed.id(), contract));
    }

    public void createPriority(Name name, Priority.Criteria criteria, int level) {
        DefinitionLimits.name(name.text());
        priorities.add(checked(new Priority(nextId++, name, criteria, level)));
    }

    public void alterPriority(Priority changed) {
        priorities.replace(checked(changed));
    }

    public void createNotification(
            Name name, Queue queue, Set<EventNotification.Event> events, String service, boolean fanIn) {
        DefinitionLimits.name(name.text());
        EventNotification notification =
                new EventNotification(nextId++, name, queue.id(), events, DefinitionLimits.farService(service), fanIn);
        if (queue.activation().runsProcedure() && activates(notification, queue)) {
            throw new BrokerException(
                    ErrorNumber.NOTIFICATION_BESIDE_ACTIVATION,
                    "Queue " + queue.name()
                            + " activates a procedure, so it cannot have a QUEUE_ACTIVATION event notification as well. Switch its activation off first.");
        }
        notifications.add(notification);
    }

    /** ENABLE_BROKER or DISABLE_BROKER. */
    public void enableBroker(boolean enabled) {
        options = new DatabaseOptions(
                enabled, options.honorPriority(), options.instance(), options.restored() && !enabled);
    }

    /**
     * Disables the broker because its store is a restored copy. The original may still run, or may have sent more
     * since.
     */
    public void restored() {
        options = new DatabaseOptions(false, options.honorPriority(), options.instance(), true);
    }

    public void honorPriority(boolean honor) {
        options = new DatabaseOptions(options.enabled(), honor, options.instance(), options.restored());
    }

    /** NEW_BROKER: removes every dialog without telling its far side. */
    public void newBroker(UUID instance) {
        options = new DatabaseOptions(true, options.honorPriority(), instance, false);
        recordDisruptiveChange(DisruptiveChange.Kind.NEW_BROKER, 0, 0);
    }

    /** ERROR_BROKER_CONVERSATIONS. */
    public void failAllDialogs() {
        enableBroker(true);
        recordDisruptiveChange(DisruptiveChange.Kind.ERROR_BROKER_CONVERSATIONS, 0, 0);
    }

    /** Checks a service's list of contracts, and returns their ids. */
    public static Set<Integer> idsOf(String service, List<Contract> accepted) {
        Set<Integer> ids = new HashSet<>();
        for (Contract contract : accepted) {
            if (!ids.add(contract.id())) {
                throw new BrokerException(
                        ErrorNumber.CONTRACT_LISTED_TWICE,
                        "Service " + QualifiedName.quote(service) + " lists contract "
                                + QualifiedName.quote(contract.name()) + " twice. List it once.");
            }
        }
        return ids;
    }

    /** The changed definitions, with the given {@link Definitions#declared()}. */
    public Definitions finish(Map<String, String> declared) {
        List<CatalogObject> objects = objects().toList();
        return new Definitions(
                nextId,
                Stream.concat(objects.stream(), grants.about(objects)).toList(),
                Stream.concat(dropped.stream(), keys.droppedKey().stream()).toList(),
                options,
                declared);
    }

    Stream<CatalogObject> objects() {
        Stream<CatalogObject> indexed = Stream.of(
                        schemaCollections, messageTypes, contracts, queues, services, priorities, notifications, topics)
                .flatMap(index -> index.all().stream());
        return Stream.of(disruptiveChanges.stream(), indexed, routing.objects(), keys.objects(), principals.objects())
                .flatMap(some -> some);
    }

    int newId() {
        return nextId++;
    }

    /** Checks a new object's name, and returns the id for the object. */
    int newId(Name name) {
        DefinitionLimits.name(name.text());
        return newId();
    }

    /**
     * Keeps a dropped object for the dialogs that still refer to it, and records the DROP so that it is applied to
     * them.
     */
    void retire(CatalogObject object) {
        dropped.add(object);
        if (!(object instanceof Queue)) {
            recordDisruptiveChange(DisruptiveChange.Kind.DROP, 0, 0);
        }
    }

    void recordDisruptiveChange(DisruptiveChange.Kind kind, int service, int contract) {
        disruptiveChanges.add(new DisruptiveChange(nextId++, kind, service, contract));
    }

    private Priority checked(Priority priority) {
        if (priority.level() < 1 || priority.level() > 10) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT,
                    "PRIORITY_LEVEL of " + priority.name() + " is " + priority.level() + ". Give 1 to 10.");
        }
        for (Priority other : priorities.all()) {
            if (other.id() != priority.id() && other.criteria().equals(priority.criteria())) {
                throw new BrokerException(
                        BrokerException.INVALID_ARGUMENT,
                        "Broker priority " + priority.name() + " is for the same dialogs as " + other.name()
                                + ". Alter or drop that one.");
            }
        }
        return priority;
    }

    private static boolean activates(EventNotification notification, Queue queue) {
        return notification.queue() == queue.id()
                && notification.events().contains(EventNotification.Event.QUEUE_ACTIVATION);
    }

    private static @Nullable Integer idOf(@Nullable SchemaCollection schemas) {
        return schemas == null ? null : schemas.id();
    }
}
