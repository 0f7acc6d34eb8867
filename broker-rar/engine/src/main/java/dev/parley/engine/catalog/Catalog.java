package dev.parley.engine.catalog;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.BrokerEndpoint;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.Certificate;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.DatabaseOptions;
import dev.parley.engine.catalog.object.DisruptiveChange;
import dev.parley.engine.catalog.object.EventNotification;
import dev.parley.engine.catalog.object.MasterKey;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.catalog.object.Priority;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.catalog.object.RemoteServiceBinding;
import dev.parley.engine.catalog.object.Route;
import dev.parley.engine.catalog.object.SchemaCollection;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.catalog.object.Topic;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.mailbox.MailboxIndex;
import dev.parley.engine.table.LapsedMailboxRow;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One version of the broker's definitions, built-in ones included, and of the mailboxes beside them. Immutable. */
public final class Catalog {

    /**
     * The service id of every remote endpoint. No service is defined with it. The value is part of the stored format.
     */
    public static final int REMOTE_SERVICE_ID = CatalogObject.FIRST_USER_ID - 1;

    private final long version;
    private final Definitions definitions;
    private final Index<QualifiedName, SchemaCollection> schemaCollections;
    private final Index<String, MessageType> messageTypes;
    private final Index<String, Contract> contracts;
    private final Index<QualifiedName, Queue> queues;
    private final Index<String, Service> services;
    private final Index<Name, Priority> priorities;
    private final Index<EventNotification.Key, EventNotification> notifications;
    private final MailboxIndex mailboxes;
    private final Index<String, Topic> topics;
    private final Index<Name, Route> routes;
    private final Index<Name, Certificate> certificates;
    private final Index<String, RemoteServiceBinding> bindings;
    private final Optional<BrokerEndpoint> brokerEndpoint;
    private final Optional<MasterKey> masterKey;
    private final Access access;
    private final Reviews reviews;
    private final Map<Integer, Set<Integer>> servicesByQueue;
    private final Map<Priority.Criteria, Integer> levels;
    private final Map<Optional<String>, List<Route>> routesByService;
    private final Map<Integer, List<EventNotification>> notificationsByQueue;

    /** Version 0 is the catalog of a store in which nothing has been defined yet. */
    public Catalog(long version, Definitions definitions) {
        this.version = version;
        this.definitions = definitions;
        schemaCollections = index(definitions, SchemaCollection.class, SchemaCollection::name);
        messageTypes = index(definitions, MessageType.class, MessageType::name);
        contracts = index(
                definitions, Contract.class, Contract::name, id -> new Contract(id, pruned("contract"), Map.of()));
        queues = index(
                definitions,
                Queue.class,
                Queue::name,
                id -> Queue.withDefaults(id, new QualifiedName(QualifiedName.DEFAULT_SCHEMA, pruned("queue"))));
        mailboxes = MailboxIndex.EMPTY;
        topics = index(definitions, Topic.class, Topic::name);
        services = index(
                definitions, Service.class, Service::name, id -> new Service(id, pruned("service"), id, Set.of()));
        priorities = index(definitions, Priority.class, Priority::name);
        notifications = index(definitions, EventNotification.class, EventNotification::key);
        routes = index(definitions, Route.class, Route::name);
        certificates = index(definitions, Certificate.class, Certificate::name);
        bindings = index(definitions, RemoteServiceBinding.class, RemoteServiceBinding::service);
        brokerEndpoint = definitions.all(BrokerEndpoint.class).stream().findFirst();
        masterKey = definitions.all(MasterKey.class).stream().findFirst();
        access = new Access(definitions);
        reviews = new Reviews(definitions.all(DisruptiveChange.class), services);
        servicesByQueue = definitions.services().stream()
                .collect(Collectors.groupingBy(
                        Service::queue, Collectors.mapping(Service::id, Collectors.toUnmodifiableSet())));
        levels = priorities.all().stream()
                .collect(Collectors.toMap(Priority::criteria, Priority::level, (first, second) -> first));
        routesByService =
                routes.all().stream().collect(Collectors.groupingBy(route -> Optional.ofNullable(route.service())));
        notificationsByQueue = notifications.all().stream().collect(Collectors.groupingBy(EventNotification::queue));
    }

    private Catalog(Catalog defined, MailboxIndex mailboxes) {
        version = defined.version;
        definitions = defined.definitions;
        schemaCollections = defined.schemaCollections;
        messageTypes = defined.messageTypes;
        contracts = defined.contracts;
        queues = defined.queues;
        services = defined.services;
        priorities = defined.priorities;
        notifications = defined.notifications;
        this.mailboxes = mailboxes;
        topics = defined.topics;
        routes = defined.routes;
        certificates = defined.certificates;
        bindings = defined.bindings;
        brokerEndpoint = defined.brokerEndpoint;
        masterKey = defined.masterKey;
        access = defined.access;
        reviews = defined.reviews;
        servicesByQueue = defined.servicesByQueue;
        levels = defined.levels;
        routesByService = defined.routesByService;
        notificationsByQueue = defined.notificationsByQueue;
    }

    /** A catalog with the same definitions and these mailboxes. */
    public Catalog with(MailboxIndex changed) {
        return new Catalog(this, changed);
    }

    /** The version of the definitions. Mailboxes come and go without changing it. */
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

    /** The queue that a statement names. */
    public Queue queue(QualifiedName name) {
        return queues.find(name)
                .orElseThrow(() -> new BrokerException(
                        ErrorNumber.NO_SUCH_QUEUE,
                        "There is no queue " + name + ". Check the name, or add CREATE QUEUE to META-INF/parley.sql."));
    }

    public Index<String, Service> services() {
        return services;
    }

    public Index<Name, Priority> priorities() {
        return priorities;
    }

    public Index<EventNotification.Key, EventNotification> notifications() {
        return notifications;
    }

    public Index<Name, Route> routes() {
        return routes;
    }

    public Index<Name, Certificate> certificates() {
        return certificates;
    }

    /** The remote service bindings, by the names of their services. */
    public Index<String, RemoteServiceBinding> bindings() {
        return bindings;
    }

    public Optional<RemoteServiceBinding> bindingFor(String service) {
        return bindings.find(service);
    }

    public Optional<BrokerEndpoint> brokerEndpoint() {
        return brokerEndpoint;
    }

    public Optional<MasterKey> masterKey() {
        return masterKey;
    }

    public Access access() {
        return access;
    }

    public DatabaseOptions options() {
        return definitions.options();
    }

    /** The ids of the services that use a queue. */
    public Set<Integer> servicesOn(int queue) {
        return servicesByQueue.getOrDefault(queue, Set.of());
    }

    /** The queue of a service or a mailbox, by its id. */
    public Queue queueOf(int service) {
        return service >= Mailbox.FIRST_ID || service == REMOTE_SERVICE_ID
                ? BuiltIn.MAILBOX_QUEUE
                : queues.get(services.get(service).queue());
    }

    /**
     * As {@link #queueOf}, but gives each mailbox a queue with its own id and name, so that failures in one mailbox do
     * not affect the readers of another.
     */
    public Queue ownQueueOf(int service) {
        return service < Mailbox.FIRST_ID
                ? queueOf(service)
                : Queue.withDefaults(
                                service,
                                new QualifiedName(BuiltIn.MAILBOX_QUEUE.name().schema(), nameOf(service)))
                        .with(BuiltIn.MAILBOX_QUEUE.poisonHandling());
    }

    /** The name of a service or a mailbox, by its id. */
    public String nameOf(int service) {
        if (service < Mailbox.FIRST_ID) {
            return services.get(service).name();
        }
        return mailboxes.has(service)
                ? mailboxes.get(service).name()
                : mailboxes.lapsed(service).map(LapsedMailboxRow::name).orElse("a mailbox that has gone");
    }

    /** Whether an object of this kind has been dropped. False for an id that is newer than this catalog. */
    public boolean hasDropped(Index<?, ?> kind, int id) {
        return wasGiven(definitions, id) && !kind.has(id);
    }

    /** Whether a service or a mailbox is still there. */
    public boolean exists(int service) {
        return services.has(service) || mailboxes.has(service);
    }

    /** For a message of the type DEFAULT with no dialog, a service must accept the DEFAULT contract. */
    public boolean acceptsPlainMessages(int service) {
        return mailboxes.has(service)
                || (services.has(service) && services.get(service).contracts().contains(BuiltIn.DEFAULT_CONTRACT));
    }

    /** A message of another type than DEFAULT needs a contract of the service that lets the initiator send it. */
    public boolean acceptsPlain(int service, MessageType type) {
        if (type.equals(MessageType.DEFAULT)) {
            return acceptsPlainMessages(service);
        }
        return services.has(service)
                && services.get(service).contracts().stream()
                        .anyMatch(id -> contracts.get(id).allows(type, true));
    }

    public MailboxIndex mailboxes() {
        return mailboxes;
    }

    /** The topic with this name. A topic needs no definition, so this never fails. */
    public Topic topic(String name) {
        return topics.find(name).orElseGet(() -> new Topic(Topic.UNDEFINED, name));
    }

    /** The names of the message types that a contract lets one side send, in order. */
    public Set<String> sendable(Contract contract, boolean initiator) {
        return Collections.unmodifiableSet(contract.messageTypes().entrySet().stream()
                .filter(entry -> entry.getValue().allows(initiator) && messageTypes.has(entry.getKey()))
                .map(entry -> messageTypes.get(entry.getKey()).name())
                .collect(Collectors.<String, Set<String>>toCollection(TreeSet::new)));
    }

    /** The priority level that a new conversation endpoint gets. */
    public int priorityOf(int contract, int service, String farService) {
        if (!levels.isEmpty()) {
            for (Priority.Criteria criteria : Priority.Criteria.matching(contract, service, farService)) {
                Integer level = levels.get(criteria);
                if (level != null) {
                    return level;
                }
            }
        }
        return Priority.DEFAULT_LEVEL;
    }

    /** The routes that name this service, or with null those that name none. */
    Stream<Route> routesFor(@Nullable String service) {
        return routesByService.getOrDefault(Optional.ofNullable(service), List.of()).stream();
    }

    /** The notifications that send this event. Of several WITH FAN_IN to one service, only the first is returned. */
    public List<EventNotification> notificationsOf(int queue, EventNotification.Event event) {
        Set<String> fannedIn = new HashSet<>();
        return notificationsByQueue.getOrDefault(queue, List.of()).stream()
                .filter(notification -> notification.events().contains(event))
                .filter(notification -> !notification.fanIn() || fannedIn.add(notification.service()))
                .toList();
    }

    public Reviews reviews() {
        return reviews;
    }

    private static <N, T extends CatalogObject> Index<N, T> index(
            Definitions definitions, Class<T> kind, Function<T, N> name) {
        return new Index<>(definitions.all(kind), Definitions.ofKind(definitions.dropped(), kind), name);
    }

    /**
     * A transaction on another node can store a dialog after the objects that it names have been dropped and pruned.
     * No id is used twice, so the id shows that, and a stand-in is all that is needed to apply the DROP.
     */
    private static <N, T extends CatalogObject> Index<N, T> index(
            Definitions definitions, Class<T> kind, Function<T, N> name, IntFunction<T> standIn) {
        return new Index<>(
                definitions.all(kind),
                Definitions.ofKind(definitions.dropped(), kind),
                name,
                id -> wasGiven(definitions, id) ? Optional.of(standIn.apply(id)) : Optional.empty());
    }

    private static String pruned(String kind) {
        return "a " + kind + " that has been dropped";
    }

    private static boolean wasGiven(Definitions definitions, int id) {
        return id >= CatalogObject.FIRST_USER_ID && id < definitions.nextId();
    }
}
