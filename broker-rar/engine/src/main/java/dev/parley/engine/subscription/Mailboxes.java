package dev.parley.engine.subscription;

import dev.parley.BrokerException;
import dev.parley.admin.SetAsideReason;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.mailbox.MailboxDraft;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Rank;
import dev.parley.engine.model.Removal;
import dev.parley.engine.node.Alerts;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.NodeLeases;
import dev.parley.engine.node.Signals;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.removal.SetAsideCause;
import dev.parley.engine.request.Ending;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.table.LapsedMailboxRow;
import dev.parley.engine.work.OwnTransactions;
import dev.parley.engine.work.UnitOfWork;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates and removes mailboxes, and cleans up those whose holders have gone. Thread-safe.
 *
 * <p>A node that holds a mailbox keeps a lease in the store. On a store for one node, every other holder is from an
 * earlier run. The sweeper removes another node's mailboxes only after this node has been in contact with the store for
 * a full lease term. A client that asks for a mailbox by name need not wait for that, so a node that restarts long
 * after a crash gets its client id back.
 */
public final class Mailboxes {

    private static final Logger LOG = LoggerFactory.getLogger(Mailboxes.class);
    private static final long LAPSE_KEPT_MILLIS = 86_400_000;
    private static final int PURGED_AT_ONCE = 256;

    private final StoreReads reads;
    private final Catalogs catalogs;
    private final InstantSource clock;
    private final Supplier<UUID> ids;
    private final OwnTransactions transactions;
    private final UUID node;
    private final NodeLeases leases;
    private final HeldMailboxes held;
    private volatile boolean removesAbandoned = true;
    private long checkedAt;

    public Mailboxes(
            StoreReads reads,
            Catalogs catalogs,
            InstantSource clock,
            Supplier<UUID> ids,
            OwnTransactions transactions,
            NodeLeases leases,
            Signals signals,
            Alerts alerts) {
        this.reads = reads;
        this.catalogs = catalogs;
        this.clock = clock;
        this.ids = ids;
        this.transactions = transactions;
        this.leases = leases;
        node = leases.node();
        held = new HeldMailboxes(catalogs, signals, alerts, leases, this::newId);
    }

    /** This node's id as a holder. It is new at each start. */
    public UUID node() {
        return node;
    }

    /** Whether other nodes can hold mailboxes at the same time as this one. */
    public boolean areShared() {
        return reads.store().servesSeveralNodes();
    }

    /** An id for a new mailbox. */
    public int newId() {
        int id = Mailbox.FIRST_ID | (int) (ids.get().getLeastSignificantBits() & (Mailbox.FIRST_ID - 2));
        return catalogs.current().mailboxes().has(id) ? newId() : id;
    }

    /** Stops this process from removing abandoned mailboxes. The command line leaves that to the running nodes. */
    public void keepAbandoned() {
        removesAbandoned = false;
    }

    /**
     * Changes the mailbox of this name atomically, and returns the result. Null stands for none, before and after. The
     * change sees only holders that are alive, and may be called again. A mailbox that is given a new id loses its
     * messages, and one that is not durable goes with its last holder.
     */
    public synchronized Optional<Mailbox> change(String name, UnaryOperator<@Nullable Mailbox> change) {
        reads.lifecycle().requireOpen();
        if (held.contains(name)) {
            held.restore(catalogs.latest());
        }
        Optional<Mailbox> result = held.store(draft -> {
                    Mailbox changed = change.apply(dropGoneHolders(draft, name, this::hasGone));
                    if (changed != null && changed.holders().contains(node) && areShared()) {
                        leases.renewIfDue();
                    }
                    draft.set(name, changed != null && isWanted(changed) ? changed : null);
                })
                .mailboxes()
                .find(name);
        result.filter(mailbox -> mailbox.holders().contains(node)).ifPresentOrElse(held::put, () -> held.remove(name));
        return result;
    }

    /** Gives up this node's hold on the mailbox. If that cannot be stored now, the sweeper stores it later. */
    public synchronized void release(String name) {
        held.remove(name);
        reads.lifecycle().requireOpen();
        held.storeRelease(draft -> dropGoneHolders(draft, name, this::hasGone));
    }

    /** Releases all mailboxes as the node stops, so that they end as closed and not by an expired lease. */
    public synchronized void releaseAll() {
        List<String> names = held.names();
        names.forEach(held::remove);
        if (names.isEmpty() || !areShared()) {
            return;
        }
        try {
            catalogs.editMailboxes(draft -> names.forEach(name -> dropGoneHolders(draft, name, other -> false)));
        } catch (BrokerException e) {
            LOG.debug("This node's mailboxes stay until its lease has lapsed.", e);
        }
    }

    /** The same source, with the mailbox's new id if this node has had to recreate it. Never waits. */
    public ReceiveSource follow(ReceiveSource source) {
        Integer service = source.service();
        if (service == null || held.currentId(service) == service) {
            return source;
        }
        return new ReceiveSource(
                source.queue(), held.currentId(service), source.contracts(), source.maxMessages(), source.filter());
    }

    /** Called by the sweeper, with the services that had messages before this call. */
    public void sweep(Set<Integer> servicesWithMessages) {
        keepOwn();
        if (!removesAbandoned) {
            return;
        }
        removeAbandonedIfDue(servicesWithMessages);
        for (int service : servicesWithMessages) {
            if (service >= Mailbox.FIRST_ID
                    && !catalogs.current().exists(service)
                    && !catalogs.latest().exists(service)) {
                empty(service);
            }
        }
    }

    private void empty(int gone) {
        Optional<String> lapse = catalogs.current()
                .mailboxes()
                .lapsed(gone)
                .map(lapsed -> "The lease of the node that held '%s'%s lapsed at %s."
                        .formatted(
                                lapsed.name(),
                                lapsed.topic() == null ? "" : " on topic '" + lapsed.topic() + "'",
                                Instant.ofEpochMilli(lapsed.lapsedAt())));
        int removed = transactions.call(unit -> purge(unit, gone, lapse));
        LOG.debug("{} messages of a mailbox that has gone are removed.", removed);
    }

    private synchronized void keepOwn() {
        if (areShared() && !held.isEmpty()) {
            leases.renewIfDue();
            held.restore(catalogs.current());
        }
    }

    private synchronized void removeAbandonedIfDue(Set<Integer> servicesWithMessages) {
        if (Math.abs(clock.millis() - checkedAt) < NodeLeases.RENEW_MILLIS) {
            return;
        }
        checkedAt = clock.millis();
        long now = leases.now();
        boolean watched = areShared() && leases.hasWatchedFullTerm();
        Map<UUID, Boolean> verdicts = new HashMap<>();
        Predicate<UUID> gone = other -> (watched || !areShared()) && verdicts.computeIfAbsent(other, this::hasGone);
        Catalog catalog = catalogs.current();
        List<String> names = catalog.mailboxes().holders().stream()
                .filter(holder -> holder.equals(node) ? !held.agreeWith(catalog) : gone.test(holder))
                .flatMap(holder -> catalog.mailboxes().heldBy(holder).stream())
                .filter(mailbox -> !withLiveHolders(mailbox, gone).equals(mailbox))
                .map(Mailbox::name)
                .distinct()
                .toList();
        if (!names.isEmpty()) {
            Catalog after = catalogs.editMailboxes(draft -> {
                // A holder may have come back since.
                verdicts.clear();
                names.forEach(name -> dropGoneHolders(draft, name, gone));
            });
            logLapses(after, now);
        }
        if (watched) {
            leases.removeLapsed();
        }
        forgetOldLapses(now, servicesWithMessages);
    }

    /** Removes the holders that have gone. Returns the mailbox, or null if it no longer exists. */
    private @Nullable Mailbox dropGoneHolders(MailboxDraft draft, String name, Predicate<UUID> gone) {
        Mailbox stored = draft.find(name).orElse(null);
        if (stored == null) {
            return null;
        }
        Mailbox live = withLiveHolders(stored, gone);
        if (isWanted(live)) {
            draft.set(name, live);
            return live;
        }
        if (areShared() && !stored.holders().equals(Set.of(node))) {
            draft.lapse(stored, leases.lastReading());
        } else {
            draft.set(name, null);
        }
        return null;
    }

    private Mailbox withLiveHolders(Mailbox mailbox, Predicate<UUID> gone) {
        return mailbox.withHolders(mailbox.holders().stream()
                .filter(holder -> holder.equals(node) ? held.contains(mailbox.name()) : !gone.test(holder))
                .collect(Collectors.toSet()));
    }

    private boolean hasGone(UUID other) {
        return !areShared() || leases.hasLapsed(other);
    }

    /**
     * Deletes old records of lapsed mailboxes. A record must outlast every message of its mailbox, including delayed
     * ones and those of a late commit.
     */
    private void forgetOldLapses(long now, Set<Integer> servicesWithMessages) {
        List<LapsedMailboxRow> old = catalogs.current().mailboxes().allLapsed().stream()
                .filter(lapsed ->
                        now - lapsed.lapsedAt() > LAPSE_KEPT_MILLIS && !servicesWithMessages.contains(lapsed.service()))
                .toList();
        if (!old.isEmpty()
                && reads.store().views().statistics().messages().stream()
                        .noneMatch(tally -> tally.service() == Mailbox.FIRST_ID
                                && tally.box() == MessageBox.DELAYED
                                && tally.count() > 0)) {
            catalogs.editMailboxes(draft -> old.forEach(draft::forget));
        }
    }

    private static void logLapses(Catalog catalog, long since) {
        List<String> names = catalog.mailboxes().allLapsed().stream()
                .filter(lapsed -> lapsed.lapsedAt() >= since)
                .map(LapsedMailboxRow::name)
                .toList();
        if (!names.isEmpty()) {
            LOG.warn("Another node's lease has lapsed, so these are removed and their messages set aside: {}", names);
        }
    }

    private static boolean isWanted(Mailbox mailbox) {
        return mailbox.durable() || !mailbox.holders().isEmpty();
    }

    private static int purge(UnitOfWork unit, int gone, Optional<String> lapse) {
        for (StoreViews.Placed offer : unit.store().waiting(Set.of(gone), Rank.FIRST, PURGED_AT_ONCE)) {
            unit.tryDialog(offer.dialog().endpoint().handle());
        }
        unit.dialogs().stream()
                .filter(dialog -> !dialog.isEnded())
                .forEach(dialog -> lapse.ifPresentOrElse(
                        cause -> dialog.endKeepingMessages(
                                new Ending.WithCleanup(), new SetAsideCause(SetAsideReason.LEASE_LAPSED, cause, true)),
                        () -> dialog.terminate(new Ending.WithCleanup(), Removal.UNSUBSCRIBED)));
        return unit.dialogs().size();
    }
}
