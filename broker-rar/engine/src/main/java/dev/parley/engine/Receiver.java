package dev.parley.engine;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.QualifiedName;
import dev.parley.engine.catalog.Queue;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Claim;
import dev.parley.engine.store.Claimed;
import dev.parley.engine.store.Rank;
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

    private static final int NO_SUCH_GROUP = 8436;

    /** A scan that can go on while the transaction has taken exactly this many messages. */
    private record Pass(Intake intake, Scan scan, int taken) {}

    /** Until it has taken this many, a transaction searches from the start, and sees a new high priority at once. */
    private static final int LONG_RUN = 64;

    private static final int MOST_NEIGHBOURS = 32;

    private final Engine engine;
    private final Holdings holdings;
    private final Quarantine quarantine;
    private final DeliveryMarks marks;
    private final Receipts receipts = new Receipts();
    private boolean polledInVain;
    private @Nullable Pass pass;

    Receiver(Engine engine, Holdings holdings) {
        this.engine = engine;
        this.holdings = holdings;
        quarantine = new Quarantine(engine, holdings);
        marks = new DeliveryMarks(holdings.store(), engine.deliveryCounts());
    }

    Receipts receipts() {
        return receipts;
    }

    DeliveryMarks marks() {
        return marks;
    }

    /** Whether a RECEIVE that will be repeated has found nothing. */
    boolean hasPolledInVain() {
        return polledInVain;
    }

    List<Received> receive(Selection selection) {
        if (selection.dialog() != null && selection.group() != null) {
            throw Refusals.invalid("A RECEIVE can ask for a dialog or for a group. Give only one of them.");
        }
        if (selection.top() < 0) {
            throw Refusals.invalid("A RECEIVE cannot take the top " + selection.top() + " messages. Give 0 or more.");
        }
        Queue queue = enabledQueue(selection.queue());
        Budget budget = Budget.of(selection.top());
        List<Pick> picks;
        if (selection.dialog() != null) {
            picks = join(fromDialog(queue, selection.dialog(), selection.polling(), budget));
        } else if (selection.group() != null) {
            picks = join(fromGroup(queue, selection.group(), selection.polling(), budget));
        } else {
            picks = budget.count() == 0 ? List.of() : fromBestGroup(queue, budget, marks::claim);
        }
        // Locking has brought the catalog up to date, and a rollback of this very group may have disabled the queue.
        enabledQueue(selection.queue());
        engine.monitors()
                .received(queue.id(), picks.isEmpty() && selection.dialog() == null && selection.group() == null);
        polledInVain = selection.polling() && picks.isEmpty();
        return consume(picks, false);
    }

    Optional<UUID> nextGroup(QualifiedName name) {
        List<Pick> picks = fromBestGroup(enabledQueue(name), Budget.of(1), holdings.store()::claim);
        engine.monitors().received(enabledQueue(name).id(), picks.isEmpty());
        return picks.stream().findFirst().map(pick -> pick.dialog().group());
    }

    /** A listener's next delivery. Empty with a group locked if that group's turn has not come after all. */
    List<Received> deliver(Intake intake) {
        Catalog catalog = engine.catalogs().current();
        Set<Integer> contracts = intake.contractsIn(catalog);
        if (!intake.isOpen(catalog)) {
            return List.of();
        }
        if (intake.filter() != null) {
            return takeReaderPlace(intake.readerLimit(catalog)) ? deliverSelected(intake) : List.of();
        }
        Budget budget = Budget.of(intake.maxMessages());
        Claim claim = new Claim(
                catalog.servicesOn(intake.queue()),
                contracts,
                skippedWithNeighbours(),
                Rank.LAST,
                budget,
                intake.readerLimit(catalog));
        Claimed claimed = marks.claim(claim);
        engine.monitors().received(intake.queue(), claimed == null);
        if (claimed == null) {
            return List.of();
        }
        List<Pick> picks =
                engine.redelivery().admit(reader(contracts, budget).read(claimed), receipts, holdings.notes());
        Catalog latest = engine.catalogs().current();
        boolean stillHere = latest.servicesOn(intake.queue())
                .contains(claimed.dialog().endpoint().terms().service());
        List<Received> delivery = stillHere && intake.isOpen(latest) ? consume(picks, true) : List.of();
        receipts.markDelivery();
        return delivery;
    }

    Optional<Received> take(Intake intake) {
        requireEnabled(intake.queueIn(holdings.catalog(known -> isReceivable(known, intake.queueIn(known)))));
        Catalog catalog = engine.catalogs().current();
        Integer service = intake.service();
        Queue queue = service == null ? intake.queueIn(catalog) : catalog.ownQueueOf(service);
        return consumeOne(engine.redelivery().isAlone(queue, receipts) ? Optional.empty() : scan(intake));
    }

    Optional<Received> take(UUID handle, MessageFilter filter, Guard guard) {
        if (holdings.tryDialog(handle) != null) {
            return consumeOne(Optional.empty());
        }
        HeldDialog dialog = guard.uses(holdings.dialog(handle));
        requireEnabled(engine.catalogs().current().queueOf(dialog.terms().service()));
        return consumeOne(new Scan(engine, holdings, this, filter).from(dialog));
    }

    Quarantine quarantine() {
        return quarantine;
    }

    private List<Received> deliverSelected(Intake intake) {
        List<Received> delivery = consumeSelected(
                scan(intake).filter(pick -> intake.isOpen(engine.catalogs().current())));
        receipts.markDelivery();
        return delivery;
    }

    /** A claim takes a reader's place by itself, and a scan makes none. */
    private boolean takeReaderPlace(Claim.@Nullable ReaderLimit limit) {
        return limit == null || holdings.store().takeReaderPlace(limit);
    }

    private Queue enabledQueue(QualifiedName name) {
        Queue queue = Catalogs.queue(
                holdings.catalog(catalog -> catalog.queues()
                        .find(name)
                        .filter(found -> isReceivable(catalog, found))
                        .isPresent()),
                name);
        return requireEnabled(queue);
    }

    private static boolean isReceivable(Catalog catalog, Queue queue) {
        return queue.enabled() && !catalog.switches().restored();
    }

    private Queue requireEnabled(Queue queue) {
        if (engine.catalogs().current().switches().restored()) {
            throw new BrokerException(BrokerException.QUEUE_DISABLED, Admission.RESTORED);
        }
        if (!queue.enabled()) {
            throw Refusals.queueDisabled(queue);
        }
        return queue;
    }

    private Optional<Pick> scan(Intake intake) {
        Catalog catalog = engine.catalogs().current();
        Set<Integer> services = intake.servicesIn(catalog);
        // The store still lists what this transaction has taken, and each search would pass it all again.
        boolean goesOn = pass != null
                && pass.intake().equals(intake)
                && pass.taken() == receipts.count()
                && receipts.count() >= LONG_RUN;
        Scan scan = goesOn
                ? requireNonNull(pass).scan()
                : new Scan(engine, holdings, this, requireNonNull(intake.filter()));
        Optional<Pick> pick = scan.next(services);
        pass = pick.isPresent() && scan.isPaged() ? new Pass(intake, scan, receipts.count() + 1) : null;
        if (goesOn && pick.isEmpty()) {
            return scan(intake);
        }
        engine.monitors().received(intake.queueIn(catalog).id(), pick.isEmpty());
        return pick;
    }

    private Optional<Received> consumeOne(Optional<Pick> pick) {
        polledInVain = pick.isEmpty();
        return consumeSelected(pick).stream().findFirst();
    }

    private List<Received> consumeSelected(Optional<Pick> pick) {
        return consume(pick.stream().toList(), true);
    }

    private List<Pick> fromDialog(Queue queue, UUID handle, boolean polling, Budget budget) {
        UUID busy = polling ? holdings.tryDialog(handle) : null;
        if (busy != null) {
            holdings.refuseSelfDeadlock(busy);
            return List.of();
        }
        HeldDialog dialog = holdings.dialog(handle);
        requireOn(queue, dialog.terms().service(), BrokerException.NO_SUCH_DIALOG, "Dialog " + handle);
        return reader(Set.of(), budget).read(dialog);
    }

    private List<Pick> fromGroup(Queue queue, UUID id, boolean polling, Budget budget) {
        holdings.refuseSelfDeadlock(id);
        HeldGroup group = polling ? holdings.group(id, Duration.ZERO).orElse(null) : holdings.group(id);
        if (group == null) {
            return List.of();
        }
        Integer service = group.service();
        if (service == null) {
            throw new BrokerException(
                    NO_SUCH_GROUP, "There is no conversation group " + id + ". A group goes with its last dialog.");
        }
        requireOn(queue, service, NO_SUCH_GROUP, "Conversation group " + id);
        return reader(Set.of(), budget).read(group);
    }

    private void requireOn(Queue queue, int service, int errorNumber, String subject) {
        Queue actual = engine.catalogs().current().queueOf(service);
        if (actual.id() != queue.id()) {
            throw new BrokerException(
                    errorNumber,
                    "%s is on queue %s, not %s. Receive from that one."
                            .formatted(subject, actual.name(), queue.name()));
        }
    }

    /** Groups that this transaction holds compete with the free ones on equal terms. */
    private List<Pick> fromBestGroup(Queue queue, Budget budget, Function<Claim, @Nullable Claimed> claims) {
        Set<Integer> services = engine.catalogs().current().servicesOn(queue.id());
        while (!engine.redelivery().isAlone(queue, receipts)) {
            HeldGroup own = bestHeld(services, false);
            Rank toBeat = own == null ? Rank.LAST : requireNonNull(own.head());
            Claimed claimed = claims.apply(new Claim(services, Set.of(), skipped(), toBeat, budget));
            if (claimed == null) {
                own = own != null ? own : bestHeld(services, true);
                return own == null ? List.of() : join(reader(Set.of(), budget).read(own));
            }
            List<Pick> picks = join(reader(Set.of(), budget).read(claimed));
            if (!picks.isEmpty() && !engine.redelivery().mustWait(picks.get(0), receipts, false)) {
                return picks;
            }
        }
        return List.of();
    }

    private List<Pick> join(List<Pick> picks) {
        return engine.redelivery().join(picks, receipts, false);
    }

    /** With {@code recheck}, groups that were last seen empty are read again, as messages still arrive for them. */
    private @Nullable HeldGroup bestHeld(Set<Integer> services, boolean recheck) {
        HeldGroup best = null;
        Rank bestRank = Rank.LAST;
        for (HeldGroup group : holdings.groups().values()) {
            Integer service = group.service();
            if (service == null
                    || !services.contains(service)
                    || engine.redelivery().holdsBack(group.id(), receipts)) {
                continue;
            }
            Rank rank = group.head();
            if (rank == null || recheck) {
                List<Pick> next = reader(Set.of(), Budget.of(1)).read(group);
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
    Set<UUID> skipped() {
        Set<UUID> heldBack = engine.redelivery().heldBack();
        if (holdings.groups().isEmpty()) {
            return heldBack;
        }
        Set<UUID> skipped = new HashSet<>(heldBack);
        skipped.addAll(holdings.groups().keySet());
        return skipped;
    }

    /** A database takes much longer to try a lock than to hear that another transaction of this node has it. */
    private Set<UUID> skippedWithNeighbours() {
        if (!engine.store().servesSeveralNodes()) {
            return skipped();
        }
        Set<UUID> skipped = new HashSet<>(skipped());
        engine.holders().entrySet().stream()
                .limit(MOST_NEIGHBOURS)
                .filter(held -> !held.getValue().mayHaveBeenForced())
                .forEach(held -> skipped.add(held.getKey()));
        return skipped;
    }

    private GroupReader reader(Set<Integer> contracts, Budget budget) {
        return new GroupReader(holdings, contracts, budget, engine.now());
    }

    private List<Received> consume(List<Pick> picks, boolean paced) {
        Catalog catalog = engine.catalogs().current();
        marks.markDelivered(picks);
        List<Received> received = new ArrayList<>(picks.size());
        for (Pick pick : picks) {
            HeldDialog dialog = pick.dialog();
            engine.redelivery().consuming(pick, receipts, holdings.notes(), paced);
            dialog.consume(pick.message());
            holdings.groupOf(dialog).head(null);
            int deliveries = engine.deliveryCounts().earlier(pick) + 1;
            receipts.add(dialog, pick.message(), deliveries);
            received.add(
                    new Received(DialogFacts.of(dialog.terms(), catalog), dialog.group(), pick.message(), deliveries));
        }
        return received;
    }
}
