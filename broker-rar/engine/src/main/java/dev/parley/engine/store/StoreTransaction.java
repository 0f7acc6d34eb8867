package dev.parley.engine.store;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.engine.listing.Listing;
import dev.parley.engine.listing.ListingChanges;
import dev.parley.engine.listing.RankRange;
import dev.parley.engine.model.DiskSpace;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Rank;
import dev.parley.engine.model.Span;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.model.Volume;
import dev.parley.engine.sql.RequestReader;
import dev.parley.engine.table.DeduplicationKeyRow;
import dev.parley.engine.table.Row;
import dev.parley.engine.table.Table;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The group locks of one transaction, and its reads. For one thread at a time, except {@link #cancel()}.
 *
 * <p>Locks are exclusive and re-entrant, and last until the outcome is known. Each read sees all that was committed
 * before it, and none of this transaction's changes, which are passed all together at the end.
 */
public interface StoreTransaction {

    /**
     * Locks the best free group that has a message for the claim, and reads the group's best dialog. Never waits. Its
     * cost does not grow with the number of messages. Without a result, nothing more is locked than before.
     */
    @Nullable
    Claimed claim(Claim claim);

    /** As {@link #claim}, but the store may {@linkplain Claimed#firstMarked mark the first message} in the same step. */
    default @Nullable Claimed claimToDeliver(Claim claim) {
        return claim(claim);
    }

    /** Locks the group of a dialog if that is free, and reads the dialog under the lock. Never waits. */
    DialogLock tryLockDialog(UUID handle);

    /** As {@link #tryLockDialog}, but locks nothing and says so if requests from SQL wait for the dialog. */
    default DialogLock tryLockDialogUnlessRequested(UUID handle) {
        return tryLockDialog(handle);
    }

    /**
     * As {@link #tryLockDialog} for a waiting message's dialog, but locks nothing if the message has a
     * {@linkplain #markDelivered mark} other than the known one. The node that has set it may be about to lock it again.
     */
    default DialogLock tryLockUnlessMarked(Span message, long knownMark) {
        return tryLockDialog(message.handle());
    }

    /** Frees a group whose lock has not been used. Returns false if the store keeps every lock to the end. */
    default boolean tryUnlock(UUID group) {
        return false;
    }

    /** Empty for a store that has no SQL functions. */
    default Optional<RequestReader> requests() {
        return Optional.empty();
    }

    /**
     * Locks a group id, whether or not such a group exists. A group exists while an endpoint is in it.
     *
     * @param wait zero to try only
     * @throws BrokerException {@link BrokerException#DEADLOCK} if this transaction is the victim of one
     */
    GroupLock lockGroup(UUID group, Duration wait);

    /** Takes a group id that was made just now, and that no other transaction can hold. */
    void lockNewGroup(UUID group);

    /**
     * A deduplication key to lock.
     *
     * @param row what the transaction will most likely write if it gets the key
     * @param at the key is not locked if its stored row expires after this time
     */
    record WantedKey(DeduplicationKeyRow row, long at) {}

    /**
     * What {@link #lockKeys} has found.
     *
     * @param locked whether this transaction now has the lock. It must then write or delete the key's row
     * @param usedUntil when the committed row expires; 0 if there is none
     */
    record KeyState(boolean locked, long usedUntil) {}

    /**
     * Locks those of these different keys that are neither used nor locked by another. It waits at most a moment for a transaction that
     * is committing. Any number of keys can be locked.
     */
    Map<UUID, KeyState> lockKeys(List<WantedKey> keys);

    /** The dialogs of a locked group that have messages in the queue, best rank first. No contracts means all. */
    List<StoredDialog> waitingDialogs(int service, UUID group, Set<Integer> contracts, int limit);

    /**
     * The first messages that claims could find in these ranges, in order of rank and without their bodies. Takes no lock.
     * Of a dialog's messages, those behind the first may be left out.
     *
     * @param ranges in order, and not overlapping
     * @param busy the groups whose messages a store may save itself reading
     */
    List<Offer> offers(Listing listing, List<RankRange> ranges, int limit, Predicate<UUID> busy);

    /** As {@link #offers}, for all messages of these services behind a rank. */
    default List<StoreViews.Placed> waiting(Set<Integer> services, Rank after, int limit) {
        return offers(Listing.of(services), List.of(RankRange.after(after)), limit, group -> false).stream()
                .map(offer -> requireNonNull(offer.waiting()))
                .toList();
    }

    /**
     * What {@link #offers} may show now among ranks that it has listed before. A version that the store does not know
     * means that messages may be anywhere.
     */
    ListingChanges listingChanges(Set<Integer> services, long sinceVersion);

    /**
     * The next dialogs of a service that claims could find, by priority, the highest first, and then by group. For a
     * service with one dialog to a group. Takes no lock, and its cost does not grow with their messages.
     */
    List<StoredDialog> waitingAfter(int service, int priority, UUID group, int limit);

    /** Reads a dialog with no lock. */
    Optional<StoredDialog> peek(UUID handle);

    /** The first messages of a span that fit the budget, by sequence number. Only their bodies are read. */
    List<Message> messages(Span span, Budget budget);

    /**
     * The application messages that these services have in {@link MessageBox#QUEUE} and {@link MessageBox#DELAYED}, by
     * the tallies. Takes no lock, and its cost does not grow with their number.
     */
    Volume backlog(Set<Integer> services);

    /**
     * As {@link #backlog}, for the transmission queue: {@link MessageBox#TRANSMISSION} of all services, and the queues
     * of the remote endpoints.
     */
    Volume transmissionBacklog();

    /** Empty if the store cannot see its disk. Cheap enough to ask in each transaction. */
    default Optional<DiskSpace> diskSpace() {
        return Optional.empty();
    }

    <T extends Row> Optional<T> row(Table<T> table, UUID id);

    /** The highest id in a table, in the order of the bytes. */
    Optional<UUID> lastId(Table<?> table);

    /**
     * Marks messages of held groups as delivered, in a way that outlasts a rollback or a crash and costs no sync. A store
     * for one node keeps no marks, as nobody else can take a message before its delivery is counted.
     *
     * @return the mark, or 0
     */
    long markDelivered(List<Span> messages);

    /** Brings {@link Store#catalog()} up to date. */
    void refreshCatalog();

    /**
     * Applies the changes, and frees the locks whatever happens. Empty changes cost no write.
     *
     * @throws BrokerException {@link BrokerException#OUTCOME_UNKNOWN} unless it is certain that nothing was applied
     */
    void commit(Changes changes);

    /** Stores the changes and the locks as a branch for {@link Store#finishPrepared}. On failure, rolls back. */
    void prepare(BranchId branch, Changes changes);

    /** Frees the locks, unless the transaction is already over or prepared. Never fails. */
    void rollback();

    /**
     * As {@link #rollback}, but a store may keep the locks until the returned counter has recorded the failure, or
     * until {@link #rollback} is called. No other node can then take the messages with their old count.
     */
    default Optional<FailureCounter> rollbackUntilCounted() {
        rollback();
        return Optional.empty();
    }

    /** After a rollback: whether an outage of the store may have caused it. */
    default boolean wasInterrupted() {
        return false;
    }

    /** Whether a failure of the application's own SQL, in a joined transaction, says that the store's disk is at fault. */
    default boolean isDiskFault(@Nullable Throwable failure) {
        return false;
    }

    /**
     * After a rollback: the failure, if the transaction had exceeded one of the database's time limits. That counts against
     * its messages.
     *
     * @param failure what the application or the store threw, if anything
     */
    default Optional<BrokerException> timeLimitExceeded(@Nullable Throwable failure) {
        return Optional.empty();
    }

    /**
     * Takes one of the reader slots of a queue with MAX_QUEUE_READERS, as a claim with that limit would. Never waits.
     */
    default boolean takeReaderPlace(Claim.ReaderLimit limit) {
        return true;
    }

    /** The database's process that holds this transaction's locks; 0 if there is none. For any thread. */
    default int process() {
        return 0;
    }

    /** Makes a lock wait in progress, or a later one, fail soon. For any thread. */
    void cancel();
}
