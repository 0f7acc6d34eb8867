package dev.parley.engine.catalog.edit;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.DisruptiveChange;
import dev.parley.engine.catalog.object.EventNotification;
import dev.parley.engine.catalog.object.MasterKey;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.catalog.object.Priority;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.catalog.object.SchemaCollection;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.error.ErrorNumber;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The DROP statements of a {@link Draft}. An object cannot be dropped while another refers to it. */
public final class Drops {
    private final Draft draft;
    private final Map<Integer, CatalogObject> retained = new HashMap<>();
    private final Lookup<Integer, MessageType> typesByCollection;
    private final Lookup<Integer, Contract> contractsByType;
    private final Lookup<Integer, Service> servicesByContract;
    private final Lookup<Integer, Service> servicesByQueue;
    private final Lookup<Integer, Priority> prioritiesByContract;
    private final Lookup<Integer, Priority> prioritiesByService;

    Drops(Draft draft, Definitions from) {
        this.draft = draft;
        from.dropped().stream()
                .filter(object -> !(object instanceof MasterKey))
                .forEach(object -> retained.put(object.id(), object));
        typesByCollection = draft.messageTypes().lookup(type -> Stream.ofNullable(type.schemaCollection()));
        contractsByType = draft.contracts().lookup(contract -> contract.messageTypes().keySet().stream());
        servicesByContract = draft.services().lookup(service -> service.contracts().stream());
        servicesByQueue = draft.services().lookup(service -> Stream.of(service.queue()));
        prioritiesByContract = draft.priorities()
                .lookup(priority -> Stream.ofNullable(priority.criteria().contract()));
        prioritiesByService = draft.priorities()
                .lookup(priority -> Stream.ofNullable(priority.criteria().localService()));
    }

    public void schemaCollection(SchemaCollection collection) {
        refuseIfUsed(draft.schemaCollections().describe(collection), typesByCollection, collection.id());
        draft.schemaCollections().remove(collection);
    }

    public void messageType(MessageType type) {
        draft.messageTypes().requireOwn(type);
        refuseIfUsed(draft.messageTypes().describe(type), contractsByType, type.id());
        draft.messageTypes().remove(type);
    }

    /** The contract's open dialogs fail. */
    public void contract(Contract contract) {
        draft.contracts().requireOwn(contract);
        String subject = draft.contracts().describe(contract);
        refuseIfUsed(subject, servicesByContract, contract.id());
        refuseIfUsed(subject, prioritiesByContract, contract.id());
        draft.contracts().remove(contract);
        retain(contract);
        recordDrop(DisruptiveChange.Kind.DROP);
    }

    /** The queue's event notifications are dropped with it. */
    public void queue(Queue queue) {
        draft.queues().requireOwn(queue);
        refuseIfUsed(draft.queues().describe(queue), servicesByQueue, queue.id());
        draft.notificationsOn(queue).toList().forEach(this::notification);
        draft.queues().remove(queue);
        retain(queue);
    }

    /** The service's dialogs and their messages are removed, and each far side gets an Error. */
    public void service(Service service) {
        refuseIfUsed(draft.services().describe(service), prioritiesByService, service.id());
        draft.services().remove(service);
        retain(service);
        recordDrop(DisruptiveChange.Kind.NARROW_DROP);
    }

    public void priority(Priority priority) {
        draft.priorities().remove(priority);
    }

    /** The notification's dialog is ended. */
    public void notification(EventNotification notification) {
        draft.notifications().remove(notification);
        recordDrop(DisruptiveChange.Kind.NARROW_DROP);
    }

    /**
     * Takes dropped objects out of {@link Definitions#dropped()}, with the changes that name them. The change that
     * records their DROP is a later one, and stays.
     */
    public void prune(Set<Integer> ids) {
        ids.stream().map(retained::get).filter(Objects::nonNull).forEach(object -> {
            retained.remove(object.id());
            draft.log().add(null, null, () -> retained.put(object.id(), object));
        });
        draft.disruptiveChanges().all().stream()
                .filter(change -> ids.contains(change.service()) || ids.contains(change.contract()))
                .forEach(draft.disruptiveChanges()::remove);
    }

    Stream<CatalogObject> retained() {
        return retained.values().stream();
    }

    static <K> void refuseIfUsed(String subject, Lookup<K, ?> users, K key) {
        users.describeFirst(key).ifPresent(user -> {
            throw new BrokerException(
                    ErrorNumber.STILL_REFERENCED,
                    "The " + subject + " cannot be dropped, because " + user + " names it. Drop or alter that first.");
        });
    }

    /** Keeps a dropped object for the dialogs that still refer to it. */
    private void retain(CatalogObject object) {
        retained.put(object.id(), object);
        draft.log().add(null, null, () -> retained.remove(object.id()));
    }

    private void recordDrop(DisruptiveChange.Kind kind) {
        draft.recordDisruptiveChange(kind, 0, 0);
    }
}
