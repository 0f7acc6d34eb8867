package dev.parley.engine.transaction;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.engine.admission.Admission;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.dialog.BrokerErrors;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.dialog.HeldGroup;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.error.OutOfMemory;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.message.Received;
import dev.parley.engine.model.Rank;
import dev.parley.engine.monitor.QueueMonitors;
import dev.parley.engine.poison.ConsumedMessages;
import dev.parley.engine.poison.DeliveryMarks;
import dev.parley.engine.poison.DeliveryTracker;
import dev.parley.engine.poison.Redelivery;
import dev.parley.engine.request.MessageFilter;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.engine.request.Selection;
import dev.parley.engine.security.Authorizer;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Claim;
import dev.parley.engine.store.Claimed;
import dev.parley.engine.work.BodyLoader;
import dev.parley.engine.work.Candidate;
import dev.parley.engine.work.GroupReader;
import dev.parley.engine.work.UnitOfWork;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Chooses the group that one transaction receives from, and remembers what it has consumed. */
final class Receiver {

    /** A scan that can be continued if the transaction has consumed exactly {@code taken} messages. */
    private record Pass(ReceiveSource source, SelectorScan scan, int taken) {}

    /**
     * Until it has consumed this many messages, a transaction searches from the start, and so sees a new high priority
     * at once.
     */
    private static final int LONG_RUN = 64;

    private static final int MOST_HELD_HERE = 32;

    private final UnitOfWork unit;
    private final QueueMonitors monitors;
    private final boolean sharedStore;
    private final DeliveryTracker tracker;
    private final BodyLoader bodies;
    private final Redelivery redelivery;
    private final DeliveryMarks marks;
    private final ConsumedMessages consumed;
    private boolean polledInVain;
    private @Nullable Pass pass;

    Receiver(UnitOfWork unit, DeliveryTracker tracker, BodyLoader bodies, QueueMonitors monitors, boolean sharedStore) {
        this.unit = unit;
        this.tracker = tracker;
        this.bodies = bodies;
        this.monitors = monitors;
        this.sharedStore = sharedStore;
        redelivery = tracker.redelivery();
        marks = tracker.marks();
        consumed = tracker.consumed();
    }

    /** Whether a RECEIVE that will be repeated has found nothing. */
    boolean hasPolledInVain() {
        return polledInVain;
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
            candidates = budget.count() == 0 ? List.of() : fromBestGroup(queue, budget, marks::claim);
        }
        // Locking has brought the catalog up to date, and a rollback of this very group may have disabled the queue.
        enabledQueue(selection.queue());
        monitors.received(queue.id(), candidates.isEmpty() && selection.dialog() == null && selection.group() == null);
        polledInVain = selection.polling() && candidates.isEmpty();
        return consume(candidates, false);
    }

    Optional<UUID> nextGroup(QualifiedName name) {
        List<Candidate> candidates = fromBestGroup(enabledQueue(name), Budget.ofSmallBodies(1), unit.store()::claim);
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
            return takeReaderPlace(source.readerLimit(catalog)) ? deliverSelected(source) : List.of();
        }
        Budget budget = Budget.ofSmallBodies(source.maxMessages());
        Claim claim = new Claim(
                catalog.servicesOn(source.queue()),
                contracts,
                skippedOrHeldHere(),
                Rank.LAST,
                budget,
                source.readerLimit(catalog));
        Claimed claimed = marks.claim(claim);
        monitors.received(source.queue(), claimed == null);
        if (claimed == null) {
            return List.of();
        }
        List<Candidate> candidates = redelivery.admit(reader(contracts, budget).read(claimed), consumed, unit.rows());
        Catalog latest = unit.catalog();
        boolean stillHere = latest.servicesOn(source.queue())
                .contains(claimed.dialog().endpoint().terms().service());
        List<Received> delivery = stillHere && source.isOpen(latest) ? consume(candidates, true) : List.of();
        consumed.markDelivery();
        return delivery;
    }

    Optional<Received> take(ReceiveSource source) {
        requireEnabled(source.queueIn(unit.catalog(known -> isReceivable(known, source.queueIn(known)))));
        Catalog catalog = unit.catalog();
        Integer service = source.service();
        Queue queue = service == null ? source.queueIn(catalog) : catalog.ownQueueOf(service);
        return consumeOne(redelivery.isAlone(queue, consumed) ? Optional.empty() : scan(source));
    }

    Optional<Received> take(UUID handle, MessageFilter filter, Authorizer authorizer) {
        if (unit.tryDialog(handle) != null) {
            return consumeOne(Optional.empty());
        }
        HeldDialog dialog = authorizer.uses(unit.dialog(handle));
        requireEnabled(unit.catalog().queueOf(dialog.terms().service()));
        return consumeOne(new SelectorScan(unit, tracker, this::skipped, filter).from(dialog));
    }

    private List<Received> deliverSelected(ReceiveSource source) {
        List<Received> delivery = consumeSelected(scan(source).filter(candidate -> source.isOpen(unit.catalog())));
        consumed.markDelivery();
        return delivery;
    }

    /** Takes a MAX_QUEUE_READERS slot for a scan. A claim takes its own. */
    private boolean takeReaderPlace(Claim.@Nullable ReaderLimit limit) {
        return limit == null || unit.store().takeReaderPlace(limit);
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
            throw new BrokerException(BrokerException.QUEUE_DISABLED, Admission.RESTORED);
        }
        if (!queue.enabled()) {
            throw BrokerErrors.queueDisabled(queue);
        }
        return queue;
    }

    private Optional<Candidate> scan(ReceiveSource source) {
        Catalog catalog = unit.catalog();
        Set<Integer> services = source.servicesIn(catalog);
        // A long run continues its scan. The store still lists what this transaction has consumed, and a new scan would
        // read it all again.
        boolean goesOn = pass != null
                && pass.source().equals(source)
                && pass.taken() == consumed.count()
                && consumed.count() >= LONG_RUN;
        SelectorScan scan = goesOn
                ? requireNonNull(pass).scan()
                : new SelectorScan(unit, tracker, this::skipped, requireNonNull(source.filter()));
        Optional<Candidate> candidate = scan.next(services);
        pass = candidate.isPresent() && scan.isPaged() ? new Pass(source, scan, consumed.count() + 1) : null;
        if (goesOn && candidate.isEmpty()) {
            return scan(source);
        }
        monitors.received(source.queueIn(catalog).id(), candidate.isEmpty());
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
        UUID busy = polling ? unit.tryDialog(handle) : null;
        if (busy != null) {
            unit.refuseSelfDeadlock(busy);
            return List.of();
        }
        HeldDialog dialog = unit.dialog(handle);
        requireOn(queue, dialog.terms().service(), BrokerException.NO_SUCH_DIALOG, "Dialog " + handle);
        return reader(Set.of(), budget).read(dialog);
    }

    private List<Candidate> fromGroup(Queue queue, UUID id, boolean polling, Budget budget) {
        unit.refuseSelfDeadlock(id);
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
        return reader(Set.of(), budget).read(group);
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

    /** Reads the best-ranked group, whether this transaction already holds it or it is free. */
    private List<Candidate> fromBestGroup(Queue queue, Budget budget, Function<Claim, @Nullable Claimed> claims) {
        Set<Integer> services = unit.catalog().servicesOn(queue.id());
        while (!redelivery.isAlone(queue, consumed)) {
            HeldGroup own = bestHeld(services, false);
            Rank toBeat = own == null ? Rank.LAST : requireNonNull(own.head());
            Claimed claimed = claims.apply(new Claim(services, Set.of(), skipped(), toBeat, budget));
            if (claimed == null) {
                own = own != null ? own : bestHeld(services, true);
                return own == null ? List.of() : join(reader(Set.of(), budget).read(own));
            }
            List<Candidate> candidates = join(reader(Set.of(), budget).read(claimed));
            if (!candidates.isEmpty() && !redelivery.mustWait(candidates.get(0), consumed, false)) {
                return candidates;
            }
        }
        return List.of();
    }

    private List<Candidate> join(List<Candidate> candidates) {
        return redelivery.join(candidates, consumed, false);
    }

    /**
     * The best-ranked group that this transaction holds. With {@code recheck}, each is read again, as messages can
     * arrive for a locked group.
     */
    private @Nullable HeldGroup bestHeld(Set<Integer> services, boolean recheck) {
        HeldGroup best = null;
        Rank bestRank = Rank.LAST;
        for (HeldGroup group : unit.groups().values()) {
            Integer service = group.service();
            if (service == null || !services.contains(service) || redelivery.holdsBack(group.id(), consumed)) {
                continue;
            }
            Rank rank = group.head();
            if (rank == null || recheck) {
                List<Candidate> next = reader(Set.of(), Budget.ofSmallBodies(1)).read(group);
                rank = next.isEmpty() ? Rank.LAST : next.get(0).rank();
                group.head(rank);
            }
            if (rank.isBefore(bestRank)) {
                best = group;
                bestRank = rank;
            }
        }
        return best;
    }

    /** The groups that a claim must pass over. */
    private Set<UUID> skipped() {
        Set<UUID> heldBack = redelivery.heldBack();
        if (unit.groups().isEmpty()) {
            return heldBack;
        }
        Set<UUID> skipped = new HashSet<>(heldBack);
        skipped.addAll(unit.groups().keySet());
        return skipped;
    }

    /**
     * Adds groups that this node's other transactions hold. Telling the database to skip a group is much cheaper than
     * letting it try the lock.
     */
    private Set<UUID> skippedOrHeldHere() {
        if (!sharedStore) {
            return skipped();
        }
        Set<UUID> skipped = new HashSet<>(skipped());
        unit.holders().all().entrySet().stream()
                .limit(MOST_HELD_HERE)
                .filter(held -> !held.getValue().mayHaveBeenForced())
                .forEach(held -> skipped.add(held.getKey()));
        return skipped;
    }

    private GroupReader reader(Set<Integer> contracts, Budget budget) {
        return new GroupReader(unit, contracts, budget);
    }

    private List<Received> consume(List<Candidate> chosen, boolean paced) {
        List<Candidate> candidates = withBodies(chosen);
        Catalog catalog = unit.catalog();
        marks.markDelivered(candidates);
        List<Received> received = new ArrayList<>(candidates.size());
        for (Candidate candidate : candidates) {
            HeldDialog dialog = candidate.dialog();
            int deliveries = tracker.consume(candidate, unit.rows(), paced);
            unit.groupOf(dialog).head(null);
            unit.quotas().received(catalog.queueOf(dialog.terms().service()), candidate.message());
            received.add(new Received(
                    DialogFacts.of(dialog.terms(), catalog), dialog.group(), candidate.message(), deliveries));
        }
        return received;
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
