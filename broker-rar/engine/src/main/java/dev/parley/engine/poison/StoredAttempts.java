package dev.parley.engine.poison;

import dev.parley.BrokerException;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.model.Span;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.store.Budget;
import dev.parley.engine.table.DeliveryAttemptRow;
import dev.parley.engine.table.Tables;
import dev.parley.engine.work.Candidate;
import dev.parley.engine.work.OwnTransactions;
import dev.parley.engine.work.RowBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The rows of attempts that are stored before they are made: see {@link CrashSuspects}. Thread-safe.
 *
 * <p>A node removes the row of each attempt that it survives. So an attempt whose row remains while its group is
 * unlocked was cut short by a crash, and counts as a failure.
 */
public final class StoredAttempts {

    /** Counts an attempt that its process did not survive. {@code alone} if no other suspect ran beside it. */
    interface CrashCounter {
        void count(Span message, ConsumedMessages.Source source, boolean alone);
    }

    private static final Logger LOG = LoggerFactory.getLogger(StoredAttempts.class);

    private final StoreReads reads;
    private final OwnTransactions transactions;

    /** The dialogs whose message has had an attempt that was found unfinished. */
    private final Set<UUID> repeated = ConcurrentHashMap.newKeySet();

    /** The dialogs whose stored attempt is this node's own. */
    private final Set<UUID> own = ConcurrentHashMap.newKeySet();

    /** The dialogs in {@link #own} whose attempt was rolled back, and whose row is yet to be removed. */
    private final Set<UUID> survived = ConcurrentHashMap.newKeySet();

    /** The dialogs on which a reader has found an unfinished attempt of a node that is gone. */
    private final Set<UUID> abandoned = ConcurrentHashMap.newKeySet();

    /** The dialogs that had another node's unfinished attempt at the last check. */
    private Set<UUID> seenUnfinished = new HashSet<>();

    public StoredAttempts(StoreReads reads, OwnTransactions transactions) {
        this.reads = reads;
        this.transactions = transactions;
    }

    /**
     * Reads what other nodes have stored of a locked message's attempts, before a new attempt replaces that. Returns
     * whether one is unfinished, which {@link #sweep} then counts.
     */
    boolean findsUncounted(Candidate candidate, RowBuffer rows, boolean hadElsewhere) {
        UUID handle = candidate.dialog().terms().handle();
        if ((!hadElsewhere && candidate.message().failures().count() == 0) || own.contains(handle)) {
            return false;
        }
        Optional<DeliveryAttemptRow> attempt = rows.get(Tables.DELIVERY_ATTEMPT, handle)
                .filter(found -> found.sequenceNumber() == candidate.message().sequence());
        if (attempt.isPresent() && !attempt.get().unfinished()) {
            repeated.add(handle);
        } else if (attempt.isPresent() && hadElsewhere) {
            abandoned.add(handle);
            return true;
        }
        return false;
    }

    boolean isRepeated(Candidate candidate) {
        return repeated.contains(candidate.dialog().terms().handle());
    }

    /** Stores that an attempt begins, in a transaction of its own. Returns false if the store has failed. */
    boolean begin(Candidate candidate) {
        DeliveryAttemptRow attempt = new DeliveryAttemptRow(
                candidate.dialog().terms().handle(), candidate.message().sequence(), isRepeated(candidate), true);
        survived.remove(attempt.id());
        own.add(attempt.id());
        try {
            transactions.run(unit -> unit.rows().put(attempt));
            return true;
        } catch (BrokerException e) {
            survived.add(attempt.id());
            LOG.debug("An attempt on dialog {} is made without being stored first.", attempt.id(), e);
            return false;
        }
    }

    /** Call when a transaction is over. A commit has already removed the rows of its attempts. */
    void finished(ConsumedMessages consumed, boolean committed) {
        if (committed) {
            consumed.storedAttempts().forEach(own::remove);
        } else {
            survived.addAll(consumed.storedAttempts());
        }
        consumed.storedAttempts().forEach(repeated::remove);
    }

    /** Retries the removals that failed, and counts the unfinished attempts that readers have found. */
    void sweep(CrashCounter counter) {
        removeSurvived(survived());
        try {
            // A reader that finds the attempt still unfinished reports it again.
            for (UUID handle : Set.copyOf(abandoned)) {
                abandoned.remove(handle);
                countIfUnfinished(handle, true, counter);
            }
        } catch (BrokerException e) {
            LOG.debug("An unfinished attempt is counted later.", e);
        }
    }

    Set<UUID> survived() {
        return Set.copyOf(survived);
    }

    /** Removes the rows of these dialogs' attempts. The sweeper retries those that fail. */
    void removeSurvived(Collection<UUID> dialogs) {
        try {
            for (UUID handle : dialogs) {
                if (survived.contains(handle)) {
                    transactions.run(unit -> unit.rows().delete(Tables.DELIVERY_ATTEMPT, handle));
                    if (survived.remove(handle)) {
                        own.remove(handle);
                    }
                }
            }
        } catch (BrokerException e) {
            LOG.debug("The row of an attempt that was rolled back is removed later.", e);
        }
    }

    /**
     * Counts the unfinished attempts whose groups are unlocked, which shows that their process has gone. Returns false
     * if one is left for the next check. For one thread at a time.
     *
     * @param atStart whether this node is starting. Later on an attempt must be seen twice, as its node may be alive
     *     and about to remove it
     */
    boolean countUnfinished(boolean atStart, CrashCounter counter) {
        Set<UUID> seenBefore = seenUnfinished;
        seenUnfinished = new HashSet<>();
        List<UUID> handles =
                reads.rows(Tables.DELIVERY_ATTEMPT).map(DeliveryAttemptRow::id).toList();
        boolean allFree = handles.stream()
                .map(handle -> countIfUnfinished(handle, atStart || seenBefore.contains(handle), counter))
                .reduce(true, Boolean::logicalAnd);
        return allFree && seenUnfinished.isEmpty();
    }

    private boolean countIfUnfinished(UUID handle, boolean mayCount, CrashCounter counter) {
        List<Runnable> afterCommit = new ArrayList<>();
        boolean free = transactions.call(unit -> {
            if (unit.tryDialog(handle) != null) {
                return false;
            }
            Optional<HeldDialog> dialog = unit.held(handle).filter(held -> !held.isEnded());
            if (own.contains(handle)) {
                return true;
            }
            Optional<DeliveryAttemptRow> attempt = unit.rows()
                    .get(Tables.DELIVERY_ATTEMPT, handle)
                    .filter(found -> dialog.isPresent()
                            && !unit.store()
                                    .messages(found.span(), Budget.ofSmallBodies(1))
                                    .isEmpty());
            if (attempt.isEmpty()) {
                repeated.remove(handle);
                unit.rows().delete(Tables.DELIVERY_ATTEMPT, handle);
                return true;
            }
            if (attempt.get().unfinished() && !mayCount) {
                seenUnfinished.add(handle);
                return true;
            }
            repeated.add(handle);
            if (attempt.get().unfinished()) {
                unit.rows().put(new DeliveryAttemptRow(handle, attempt.get().sequenceNumber(), true, false));
                ConsumedMessages.Source source = ConsumedMessages.Source.of(dialog.orElseThrow());
                afterCommit.add(() -> counter.count(
                        attempt.get().span(), source, attempt.get().repeated()));
            }
            return true;
        });
        afterCommit.forEach(Runnable::run);
        return free;
    }
}
