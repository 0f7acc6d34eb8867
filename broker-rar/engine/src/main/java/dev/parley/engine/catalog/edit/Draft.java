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
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.catalog.object.Priority;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.catalog.object.Quota;
import dev.parley.engine.catalog.object.SchemaCollection;
import dev.parley.engine.catalog.object.Securable;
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
    private final DraftLog log = new DraftLog();
    private final List<DraftIndex<?, ?>> indexes = new ArrayList<>();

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
    private final Drops drops;
    private final ObjectDatabases databases;
    private final Lookup<Priority.Criteria, Priority> prioritiesByCriteria;
    private final Lookup<Integer, EventNotification> notificationsByQueue;

    /** A dialog that has missed a change has also missed each repeat of it, so only the last is kept. */
    private final DraftIndex<List<?>, DisruptiveChange> disruptiveChanges;

    private DatabaseOptions options;
    private int nextId;

    /** One message type in a contract's definition, with the side that may send it. */
    public record Usage(MessageType type, SentBy sentBy) {}

    /** A state of the draft, to go back to or to compare with. */
    public record Mark(int steps, int nextId, DatabaseOptions options) {}

    public Draft(Definitions from) {
        schemaCollections =
                new DraftIndex<>(this, "XML schema collection", from.schemaCollections(), SchemaCollection::name);
        messageTypes = new DraftIndex<>(this, "message type", from.messageTypes(), MessageType::name);
        contracts = new DraftIndex<>(this, "contract", from.contracts(), Contract::name);
        queues = new DraftIndex<>(this, "queue", from.queues(), Queue::name);
        services = new DraftIndex<>(this, "service", from.services(), Service::name);
        priorities = new DraftIndex<>(this, "broker priority", from.all(Priority.class), Priority::name);
        notifications =
                new DraftIndex<>(this, "event notification", from.all(EventNotification.class), EventNotification::key);

        topics = new DraftIndex<>(this, "topic", from.all(Topic.class), Topic::name);
        disruptiveChanges = new DraftIndex<>(
                this,
                "change",
                from.all(DisruptiveChange.class),
                change -> List.of(change.kind(), change.service(), change.contract()));
        prioritiesByCriteria = priorities.lookup(priority -> Stream.of(priority.criteria()));
        notificationsByQueue = notifications.lookup(notification -> Stream.of(notification.queue()));
        drops = new Drops(this, from);
        routing = new Routing(this, from);
        keys = new Keys(this, from);
        principals = new Principals(this, from);
        grants = new Grants(this, from);
        databases = new ObjectDatabases(log, from.declared());
        options = from.options();
        nextId = from.nextId();
    }

    public DraftIndex<QualifiedName, SchemaCollection> schemaCollections() {
        return schemaCollections;
    }

    public ObjectDatabases databases() {
        return databases;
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
        return drops;
    }

    public Mark mark() {
        return new Mark(log.size(), nextId, options);
    }

    /** Undoes the changes since a mark, such as the part of a refused change that was made. */
    public void rollBackTo(Mark mark) {
        log.undoTo(mark.steps());
        nextId = mark.nextId();
        options = mark.options();
    }

    public DraftDifference differenceFrom(Mark mark) {
        return DraftDifference.of(this, mark, mark());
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
                && notificationsOn(changed).anyMatch(notification -> activates(notification, changed))) {
            throw new BrokerException(
                    ErrorNumber.ACTIVATION_BESIDE_NOTIFICATION,
                    "Queue " + changed.name()
                            + " has a QUEUE_ACTIVATION event notification, so it cannot activate a procedure as well. Drop the notification first.");
        }
        queues.replace(changed);
    }

    /** Disables a queue because of a message. Does nothing if the queue has gone or is disabled already. */
    public void poison(int queue, long at, UUID dialog, long sequence, int failures) {
        queues.findById(queue)
                .filter(found -> found.enabled() && !found.isBuiltIn())
                .ifPresent(found -> queues.replace(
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
                enabled,
                options.honorPriority(),
                options.instance(),
                options.restored() && !enabled,
                options.transmissionQuota());
    }

    /**
     * Disables the broker because its store is a restored copy. The original may still run, or may have sent more
     * since.
     */
    public void restored() {
        options = new DatabaseOptions(
                false, options.honorPriority(), options.instance(), true, options.transmissionQuota());
    }

    public void honorPriority(boolean honor) {
        options = new DatabaseOptions(
                options.enabled(), honor, options.instance(), options.restored(), options.transmissionQuota());
    }

    public Quota transmissionQuota() {
        return options.transmissionQuota();
    }

    public void limitTransmissionQueue(Quota quota) {
        options = new DatabaseOptions(
                options.enabled(), options.honorPriority(), options.instance(), options.restored(), quota);
    }

    /** NEW_BROKER: removes every dialog without telling its far side. */
    public void newBroker(UUID instance) {
        options = new DatabaseOptions(true, options.honorPriority(), instance, false, options.transmissionQuota());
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

    /**
     * The changed definitions.
     *
     * @param declared the {@link Definitions#declared()}, of which the entries about objects that are gone are left out
     */
    public Definitions finish(Map<String, String> declared) {
        List<CatalogObject> objects = new ArrayList<>(keys.masterKey().stream().toList());
        indexes.forEach(index -> objects.addAll(index.all()));
        DeclaredEntries entries = new DeclaredEntries(databases.addedTo(declared), objects);
        // A topic has no DROP. It is defined only to carry permissions, and what scripts have said of those.
        objects.removeIf(object -> object instanceof Topic
                && grants.on(Securable.of(object)).findAny().isEmpty()
                && !entries.mentions(object));
        return new Definitions(
                nextId,
                objects,
                Stream.concat(drops.retained(), keys.droppedKey().stream()).toList(),
                options,
                entries.kept());
    }

    DraftLog log() {
        return log;
    }

    void register(DraftIndex<?, ?> index) {
        indexes.add(index);
    }

    /** There can be several, as built-in objects of different kinds share ids. */
    Stream<CatalogObject> withId(int id) {
        return indexes.stream().flatMap(index -> index.findById(id).stream());
    }

    Stream<EventNotification> notificationsOn(Queue queue) {
        return notificationsByQueue.all(queue.id());
    }

    DraftIndex<List<?>, DisruptiveChange> disruptiveChanges() {
        return disruptiveChanges;
    }

    int newId() {
        return nextId++;
    }

    /** Checks a new object's name, and returns the id for the object. */
    int newId(Name name) {
        DefinitionLimits.name(name.text());
        return newId();
    }

    void recordDisruptiveChange(DisruptiveChange.Kind kind, int service, int contract) {
        disruptiveChanges.put(new DisruptiveChange(nextId++, kind, service, contract));
    }

    private Priority checked(Priority priority) {
        if (priority.level() < 1 || priority.level() > 10) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT,
                    "PRIORITY_LEVEL of " + priority.name() + " is " + priority.level() + ". Give 1 to 10.");
        }
        for (Priority other : prioritiesByCriteria.all(priority.criteria()).toList()) {
            if (other.id() != priority.id()) {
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
