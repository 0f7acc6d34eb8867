package dev.parley.engine.catalog.format;

import dev.parley.Validation;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.DisruptiveChange;
import dev.parley.engine.catalog.object.EventNotification;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.catalog.object.Priority;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.catalog.object.SchemaCollection;
import dev.parley.engine.catalog.object.SentBy;
import dev.parley.engine.catalog.object.Service;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How the objects of one kind are kept in the {@link CatalogFormat}. Each attribute's name is part of that format. */
record StoredKind<T extends CatalogObject>(
        String key, Class<T> type, BiConsumer<T, Attributes> writer, BiFunction<Integer, Attributes, T> reader) {

    private static final List<StoredKind<?>> KINDS = List.of(
            new StoredKind<>(
                    "schemaCollection", SchemaCollection.class, StoredKind::store, StoredKind::schemaCollection),
            new StoredKind<>("messageType", MessageType.class, StoredKind::store, StoredKind::messageType),
            new StoredKind<>("contract", Contract.class, StoredKind::store, StoredKind::contract),
            new StoredKind<>("queue", Queue.class, StoredQueue::store, StoredQueue::read),
            new StoredKind<>("service", Service.class, StoredKind::store, StoredKind::service),
            new StoredKind<>("priority", Priority.class, StoredKind::store, StoredKind::priority),
            new StoredKind<>("notification", EventNotification.class, StoredKind::store, StoredKind::notification),
            new StoredKind<>("upheaval", DisruptiveChange.class, StoredKind::store, StoredKind::disruptiveChange));

    static Stream<StoredKind<?>> all() {
        return Stream.concat(KINDS.stream(), StoredSecurity.KINDS.stream());
    }

    void write(List<CatalogObject> objects, Properties stored, String prefix) {
        Definitions.ofKind(objects, type)
                .forEach(object -> writer.accept(object, attributes(stored, prefix, object.id())));
    }

    /** {@code ids} has the ids of the stored objects, by the part of their keys that comes before the id. */
    Stream<CatalogObject> read(Properties stored, String prefix, Map<String, Set<String>> ids) {
        return ids.getOrDefault(prefix + key, Set.of()).stream()
                .map(Integer::valueOf)
                .distinct()
                .map(id -> reader.apply(id, attributes(stored, prefix, id)));
    }

    private Attributes attributes(Properties stored, String prefix, int id) {
        return new Attributes(stored, prefix + key + "." + id + ".");
    }

    private static void store(SchemaCollection collection, Attributes to) {
        to.putName(collection.name()).put("source", collection.source());
    }

    private static SchemaCollection schemaCollection(int id, Attributes from) {
        return new SchemaCollection(id, from.qualifiedName(), from.text("source"));
    }

    private static void store(MessageType type, Attributes to) {
        to.put("name", type.name())
                .put("validation", type.validation())
                .put("schemaCollection", type.schemaCollection());
    }

    private static MessageType messageType(int id, Attributes from) {
        return new MessageType(
                id,
                from.text("name"),
                from.keyword("validation", Validation.class),
                from.optionalNumber("schemaCollection"));
    }

    private static void store(Contract contract, Attributes to) {
        to.put("name", contract.name())
                .putItems(
                        "messageTypes",
                        new TreeMap<>(contract.messageTypes())
                                .entrySet().stream().map(entry -> entry.getKey() + "/" + entry.getValue()));
    }

    private static Contract contract(int id, Attributes from) {
        Map<Integer, SentBy> types = from.items("messageTypes")
                .collect(Collectors.toMap(
                        entry -> Integer.valueOf(entry.replaceFirst("/.*", "")),
                        entry -> CatalogFormat.keyword(SentBy.class, entry.replaceFirst(".*/", ""))));
        return new Contract(id, from.text("name"), types);
    }

    private static void store(Service service, Attributes to) {
        to.put("name", service.name())
                .put("queue", service.queue())
                .putItems("contracts", service.contracts().stream().sorted());
    }

    private static Service service(int id, Attributes from) {
        return new Service(
                id,
                from.text("name"),
                from.number("queue"),
                from.items("contracts").map(Integer::valueOf).collect(Collectors.toSet()));
    }

    private static void store(Priority priority, Attributes to) {
        Priority.Criteria criteria = priority.criteria();
        to.put("name", priority.name().text())
                .put("level", priority.level())
                .put("contract", criteria.contract())
                .put("localService", criteria.localService())
                .put("remoteService", criteria.remoteService());
    }

    private static Priority priority(int id, Attributes from) {
        Priority.Criteria criteria = new Priority.Criteria(
                from.optionalNumber("contract"), from.optionalNumber("localService"), from.optional("remoteService"));
        return new Priority(id, new Name(from.text("name")), criteria, from.number("level"));
    }

    private static void store(EventNotification notification, Attributes to) {
        to.put("name", notification.name().text())
                .put("queue", notification.queue())
                .putItems("events", notification.events().stream().sorted())
                .put("service", notification.service())
                .put("fanIn", notification.fanIn());
    }

    private static EventNotification notification(int id, Attributes from) {
        Set<EventNotification.Event> events = from.items("events")
                .map(event -> CatalogFormat.keyword(EventNotification.Event.class, event))
                .collect(Collectors.toSet());
        return new EventNotification(
                id,
                new Name(from.text("name")),
                from.number("queue"),
                events,
                from.text("service"),
                from.flag("fanIn"));
    }

    private static void store(DisruptiveChange disruptiveChange, Attributes to) {
        to.put("kind", disruptiveChange.kind())
                .put("service", disruptiveChange.service())
                .put("contract", disruptiveChange.contract());
    }

    private static DisruptiveChange disruptiveChange(int id, Attributes from) {
        return new DisruptiveChange(
                id, from.keyword("kind", DisruptiveChange.Kind.class), from.number("service"), from.number("contract"));
    }
}
