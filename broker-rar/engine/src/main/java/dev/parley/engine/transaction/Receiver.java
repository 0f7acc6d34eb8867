package dev.parley.engine.transaction;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.DialogState;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.DatabaseOptions;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.dialog.BrokerErrors;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.dialog.HeldGroup;
import dev.parley.engine.dialog.HeldPlainMessage;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.message.Received;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.OutOfMemory;
import dev.parley.engine.model.Span;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.monitor.QueueMonitors;
import dev.parley.engine.poison.AcquiredMessages.Acquired;
import dev.parley.engine.poison.ConsumedMessages;
import dev.parley.engine.poison.DeliveryMarks;
import dev.parley.engine.poison.DeliveryTracker;
import dev.parley.engine.poison.Redelivery;
import dev.parley.engine.request.MessageFilter;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.engine.request.Selection;
import dev.parley.engine.search.MessageFinder;
import dev.parley.engine.security.Authorizer;
import dev.parley.engine.store.Budget;
import dev.parley.engine.work.BodyLoader;
import dev.parley.engine.work.Candidate;
import dev.parley.engine.work.GroupReader;
import dev.parley.engine.work.UnitOfWork;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** One transaction's receives: checks what is asked for, has the messages found, and consumes them. */
final class Receiver {

    private final UnitOfWork unit;
    private final QueueMonitors monitors;
    private final MessageFinder finder;
    private final PendingRequests pending;
    private final DeliveryTracker tracker;
    private final BodyLoader bodies;
    private final Redelivery redelivery;
    private final DeliveryMarks marks;
    private final ConsumedMessages consumed;
    private boolean acquires;
    private boolean polledInVain;
    private boolean needsPolling = true;

    Receiver(
            UnitOfWork unit,
            DeliveryTracker tracker,
            BodyLoader bodies,
            QueueMonitors monitors,
            MessageFinder finder,
            PendingRequests pending) {
        this.pending = pending;
        this.unit = unit;
        this.tracker = tracker;
        this.bodies = bodies;
        this.monitors = monitors;
        this.finder = finder;
        redelivery = tracker.redelivery();
        marks = tracker.marks();
        consumed = tracker.consumed();
    }

    /** Whether a RECEIVE that will be repeated has found nothing. */
    boolean hasPolledInVain() {
        return polledInVain;
    }

    /** After a {@link #take} that found nothing: whether a message can become available with no signal. */
    boolean needsPolling() {
        return needsPolling;
    }

    List<Received> receive(Selection selection) {
        if (selection.dialog() != null && selection.group() != null) {
            throw ArgumentChecks.invalid("A RECEIVE can ask for a dialog or for a group. Give only one of them.");
        }
        if (selection.top() < 0) {
            throw ArgumentChecks.invalid(
                    "A RECEIVE cannot take the top " + selection.top() + " messages. Give 0 or more.");
        }
        Queue queue = enabledQueue(selection.queue());
        Budget budget = Budget.ofSmallBodies(selection.top());
        List<Candidate> candidates;
        if (selection.dialog() != null) {
            candidates = join(fromDialog(queue, selection.dialog(), selection.polling(), budget));
        } else if (selection.group() != null) {
            candidates = join(fromGroup(queue, selection.group(), selection.polling(), budget));
        } else {
            candidates = budget.count() == 0 ? List.of() : fromBestGroup(queue, budget, true);
        }
        // Locking has brought the catalog up to date, and a rollback of this very group may have disabled the queue.
        enabledQueue(selection.queue());
        monitors.received(queue.id(), candidates.isEmpty() && selection.dialog() == null && selection.group() == null);
        polledInVain = selection.polling() && candidates.isEmpty();
        return consume(candidates, false);
    }

    Optional<UUID> nextGroup(QualifiedName name) {
        List<Candidate> candidates = fromBestGroup(enabledQueue(name), Budget.ofSmallBodies(1), false);
        monitors.received(enabledQueue(name).id(), candidates.isEmpty());
        return candidates.stream()
                .findFirst()
                .map(candidate -> candidate.dialog().group());
    }

    /**
     * A listener's next delivery. It can be empty although a group was locked, if that group turns out to be waiting.
     */
    List<Received> deliver(ReceiveSource source) {
        Catalog catalog = unit.catalog();
        Set<Integer> contracts = source.contractsIn(catalog);
        if (!source.isOpen(catalog)) {
            return List.of();
        }
        if (source.filter() != null) {
            return finder.takeReaderPlace(source.readerLimit(catalog)) ? deliverSelected(source) : List.of();
        }
        List<Candidate> candidates = finder.delivery(
                catalog.servicesOn(source.queue()),
                contracts,
                Budget.ofSmallBodies(source.maxMessages()),
                source.readerLimit(catalog));
        monitors.received(source.queue(), unit.groups().isEmpty());
        Catalog latest = unit.catalog();
        boolean stillHere = !candidates.isEmpty()
                && latest.servicesOn(source.queue())
                        .contains(candidates.get(0).dialog().terms().service());
        List<Received> delivery = stillHere && source.isOpen(latest) ? consume(candidates, true) : List.of();
        consumed.markDelivery();
        return delivery;
    }

    /** From now on {@link #take} only acquires a message, and {@link #accept} consumes it. */
    void acquireOnly() {
        acquires = true;
    }

    /** Consumes a message if it is acquired, and returns whether it was. */
    boolean accept(Span message) {
        Optional<Acquired> acquired = consumed.acquired().find(message);
        acquired.ifPresent(found -> {
            tracker.accept(found, unit.rows());
            received(found.candidate());
        });
        return acquired.isPresent();
    }

    /** Call before a dialog is ended. What was acquired from it has been delivered, and must not count as unread. */
    void acceptAllOf(UUID handle) {
        consumed.acquired().all().stream()
                .map(Acquired::span)
                .filter(span -> span.handle().equals(handle))
                .forEach(this::accept);
    }

    /** Locks messages that an earlier transaction had acquired, and returns those that are still their dialogs' next. */
    List<Acquired> acquireAgain(List<Acquired> earlier) {
        // The free ones are locked first, as other nodes leave them alone only for a while.
        earlier.forEach(message -> unit.tryDialog(message.span().handle()));
        List<Acquired> found = new ArrayList<>();
        for (Acquired message : earlier) {
            unit.find(message.span().handle())
                    .filter(dialog -> isNext(dialog, message.span()))
                    .ifPresent(dialog -> found.add(message.in(dialog)));
        }
        tracker.acquireAgain(found);
        return found;
    }

    Optional<Received> take(ReceiveSource source) {
        requireEnabled(source.queueIn(unit.catalog(known -> isReceivable(known, source.queueIn(known)))));
        Catalog catalog = unit.catalog();
        Integer service = source.service();
        Queue queue = service == null ? source.queueIn(catalog) : catalog.ownQueueOf(service);
        boolean alone = redelivery.isAlone(queue, consumed);
        Optional<Candidate> candidate =
                alone ? Optional.empty() : scan(source).filter(found -> !redelivery.isAlone(queue, consumed));
        // A candidate is not received if it must wait for memory.
        needsPolling = alone || candidate.isPresent() || finder.needsPolling();
        return consumeOne(candidate);
    }

    Optional<Received> take(UUID handle, MessageFilter filter, Authorizer authorizer) {
        needsPolling = true;
        if (!pending.tryLock(handle) || unit.tryDialog(handle) != null) {
            return consumeOne(Optional.empty());
        }
        HeldDialog dialog = authorizer.uses(unit.dialog(handle));
        requireEnabled(unit.catalog().queueOf(dialog.terms().service()));
        return consumeOne(finder.selected(dialog, filter));
    }

    private List<Received> deliverSelected(ReceiveSource source) {
        List<Received> delivery = consumeSelected(scan(source).filter(candidate -> source.isOpen(unit.catalog())));
        consumed.markDelivery();
        return delivery;
    }

    private Queue enabledQueue(QualifiedName name) {
        Queue queue = unit.catalog(catalog -> catalog.queues()
                        .find(name)
                        .filter(found -> isReceivable(catalog, found))
                        .isPresent())
                .queue(name);
        return requireEnabled(queue);
    }

    private static boolean isReceivable(Catalog catalog, Queue queue) {
        return queue.enabled() && !catalog.options().restored();
    }

    private Queue requireEnabled(Queue queue) {
        if (unit.catalog().options().restored()) {
            throw new BrokerException(BrokerException.QUEUE_DISABLED, DatabaseOptions.RESTORED);
        }
        if (!queue.enabled()) {
            throw BrokerErrors.queueDisabled(queue);
        }
        return queue;
    }

    private Optional<Candidate> scan(ReceiveSource source) {
        Catalog catalog = unit.catalog();
        Optional<Candidate> candidate = finder.selected(source.servicesIn(catalog), requireNonNull(source.filter()));
        monitors.consumed(source.queueIn(catalog).id(), candidate.isEmpty());
        return candidate;
    }

    private Optional<Received> consumeOne(Optional<Candidate> candidate) {
        polledInVain = candidate.isEmpty();
        return consumeSelected(candidate).stream().findFirst();
    }

    private List<Received> consumeSelected(Optional<Candidate> candidate) {
        return consume(candidate.stream().toList(), true);
    }

    private List<Candidate> fromDialog(Queue queue, UUID handle, boolean polling, Budget budget) {
        if (!polling) {
            pending.lock(handle);
        } else if (awaitsOwnTransmission(queue, handle) || !pending.tryLock(handle)) {
            return List.of();
        }
        UUID busy = polling ? unit.tryDialog(handle) : null;
        if (busy != null) {
            unit.refuseSelfDeadlock(busy);
            return List.of();
        }
        HeldDialog dialog = unit.dialog(handle);
        requireOn(queue, dialog.terms().service(), BrokerException.NO_SUCH_DIALOG, "Dialog " + handle);
        return new GroupReader(unit, Set.of(), budget).read(dialog);
    }

    /**
     * Whether a dialog has nothing to receive, and messages that have yet to leave. A wait must not lock it then, as the lock would keep
     * those from leaving, and so their reply from coming.
     */
    private boolean awaitsOwnTransmission(Queue queue, UUID handle) {
        return unit.held(handle).isEmpty()
                && unit.store()
                        .peek(handle)
                        .map(StoredDialog::endpoint)
                        .filter(side -> side.state() == DialogState.CONVERSING
                                && !unit.groups().containsKey(side.group()))
                        .filter(side ->
                                side.counters().nextDelivery() < side.counters().nextSend())
                        .filter(side -> unit.catalog()
                                .servicesOn(queue.id())
                                .contains(side.terms().service()))
                        .isPresent()
                && unit.store()
                        .messages(Span.all(MessageBox.QUEUE, handle), Budget.ofSmallBodies(1))
                        .isEmpty();
    }

    private List<Candidate> fromGroup(Queue queue, UUID id, boolean polling, Budget budget) {
        unit.refuseSelfDeadlock(id);
        pending.awaitBegins(id);
        HeldGroup group = polling ? unit.group(id, Duration.ZERO).orElse(null) : unit.group(id);
        if (group == null) {
            return List.of();
        }
        Integer service = group.service();
        if (service == null) {
            throw new BrokerException(
                    ErrorNumber.NO_SUCH_GROUP,
                    "There is no conversation group " + id + ". A group goes with its last dialog.");
        }
        requireOn(queue, service, ErrorNumber.NO_SUCH_GROUP, "Conversation group " + id);
        return new GroupReader(unit, Set.of(), budget).read(group);
    }

    private void requireOn(Queue queue, int service, int errorNumber, String subject) {
        Queue actual = unit.catalog().queueOf(service);
        if (actual.id() != queue.id()) {
            throw new BrokerException(
                    errorNumber,
                    "%s is on queue %s, not %s. Receive from that one."
                            .formatted(subject, actual.name(), queue.name()));
        }
    }

    private List<Candidate> fromBestGroup(Queue queue, Budget budget, boolean delivers) {
        return redelivery.isAlone(queue, consumed)
                ? List.of()
                : finder.bestGroup(unit.catalog().servicesOn(queue.id()), budget, delivers);
    }

    private List<Candidate> join(List<Candidate> candidates) {
        return redelivery.join(candidates, consumed, false);
    }

    private List<Received> consume(List<Candidate> chosen, boolean paced) {
        List<Candidate> candidates = withBodies(pending.withoutEnded(chosen));
        Catalog catalog = unit.catalog();
        marks.markDelivered(candidates);
        List<Received> received = new ArrayList<>(candidates.size());
        for (Candidate candidate : candidates) {
            HeldDialog dialog = candidate.dialog();
            int deliveries = acquires ? tracker.acquire(candidate) : tracker.consume(candidate, unit.rows(), paced);
            if (!acquires) {
                received(candidate);
            }
            received.add(new Received(
                    DialogFacts.of(dialog.terms(), catalog), dialog.group(), candidate.message(), deliveries));
        }
        return received;
    }

    /** A plain message need not be read, as it has no dialog that could be there without it. */
    private boolean isNext(HeldDialog dialog, Span span) {
        return dialog instanceof HeldPlainMessage
                ? !dialog.isEnded()
                : dialog.deliverable(unit.store().messages(span, Budget.ofSmallBodies(1))).stream()
                        .anyMatch(message -> message.sequence() == span.first());
    }

    private void received(Candidate candidate) {
        unit.groupOf(candidate.dialog()).head(null);
        unit.quotas().received(unit.catalog().queueOf(candidate.dialog().terms().service()), candidate.message());
    }

    /** The candidates for whose bodies there is memory now. */
    private List<Candidate> withBodies(List<Candidate> chosen) {
        try {
            List<Candidate> loaded = bodies.load(chosen);
            // A reader that waits for memory must not wake the others that do.
            polledInVain |= loaded.isEmpty() && !chosen.isEmpty();
            return loaded;
        } catch (RuntimeException | OutOfMemoryError e) {
            if (OutOfMemory.isBehind(e)) {
                tracker.failedToLoad(chosen.get(0));
            }
            throw e;
        }
    }
}
