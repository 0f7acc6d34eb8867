package dev.parley.engine.catalog.edit;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.DisruptiveChange;
import dev.parley.engine.catalog.object.EventNotification;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.catalog.object.Priority;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.catalog.object.SchemaCollection;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.error.ErrorNumber;
import java.util.Objects;
import java.util.function.Predicate;

/** The DROP statements of a {@link Draft}. An object cannot be dropped while another refers to it. */
public final class Drops {

    private final Draft draft;

    Drops(Draft draft) {
        this.draft = draft;
    }

    public void schemaCollection(SchemaCollection collection) {
        refuseIfUsed(
                draft.schemaCollections().describe(collection),
                draft.messageTypes(),
                type -> Objects.equals(type.schemaCollection(), collection.id()));
        draft.schemaCollections().remove(collection);
    }

    public void messageType(MessageType type) {
        draft.messageTypes().requireOwn(type);
        refuseIfUsed(
                draft.messageTypes().describe(type),
                draft.contracts(),
                contract -> contract.messageTypes().containsKey(type.id()));
        draft.messageTypes().remove(type);
    }

    /** The contract's open dialogs fail. */
    public void contract(Contract contract) {
        draft.contracts().requireOwn(contract);
        String subject = draft.contracts().describe(contract);
        refuseIfUsed(subject, draft.services(), service -> service.contracts().contains(contract.id()));
        refuseIfUsed(
                subject,
                draft.priorities(),
                priority -> Objects.equals(priority.criteria().contract(), contract.id()));
        draft.contracts().remove(contract);
        draft.retire(contract);
    }

    /** The queue's event notifications are dropped with it. */
    public void queue(Queue queue) {
        draft.queues().requireOwn(queue);
        refuseIfUsed(draft.queues().describe(queue), draft.services(), service -> service.queue() == queue.id());
        draft.notifications().all().stream()
                .filter(notification -> notification.queue() == queue.id())
                .forEach(this::notification);
        draft.queues().remove(queue);
        draft.retire(queue);
    }

    /** The service's dialogs and their messages are removed, and each far side gets an Error. */
    public void service(Service service) {
        refuseIfUsed(
                draft.services().describe(service),
                draft.priorities(),
                priority -> Objects.equals(priority.criteria().localService(), service.id()));
        draft.services().remove(service);
        draft.retire(service);
    }

    public void priority(Priority priority) {
        draft.priorities().remove(priority);
    }

    /** The notification's dialog is ended. */
    public void notification(EventNotification notification) {
        draft.notifications().remove(notification);
        draft.recordDisruptiveChange(DisruptiveChange.Kind.DROP, 0, 0);
    }

    static <T extends CatalogObject> void refuseIfUsed(String subject, DraftIndex<?, T> users, Predicate<T> uses) {
        users.all().stream().filter(uses).findFirst().ifPresent(user -> {
            throw new BrokerException(
                    ErrorNumber.STILL_REFERENCED,
                    "The " + subject + " cannot be dropped, because " + users.describe(user)
                            + " names it. Drop or alter that first.");
        });
    }
}
