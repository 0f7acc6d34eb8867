package dev.parley.engine.store;

import dev.parley.BrokerException;
import dev.parley.engine.model.Delivered;
import dev.parley.engine.model.Message;
import dev.parley.engine.sql.CatalogProjection;
import dev.parley.engine.sql.RequestStore;
import dev.parley.engine.table.RowChange;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a broker keeps its state. Thread-safe.
 *
 * <p>A write returns only once the disk has it. Any method may throw a {@link BrokerException} with {@link
 * BrokerException#STORE_FAILED}.
 */
public interface Store extends FailureCounter, AutoCloseable {

    /** Identifies the broker for as long as its data exists. */
    UUID brokerId();

    /** Says where the store is, for logs. Holds no secret. */
    String description();

    /** The options by which the command line finds this store. They hold no secret. */
    List<String> commandLineOptions();

    /** Starts a transaction, at no cost until it is used. */
    StoreTransaction begin();

    /** The newest catalog that this node has seen, without any I/O. Every lock and claim brings it up to date. */
    StoredCatalog catalog();

    /** As {@link #catalog()}, for the subscriptions, temporary destinations and client ids. */
    StoredMailboxes mailboxes();

    /**
     * Applies the changes, unless {@code from} is no longer the stored version. Either way, {@link #mailboxes()} is
     * then current.
     */
    boolean changeMailboxes(StoredMailboxes from, List<RowChange> changes);

    /** Brings {@link #catalog()} and {@link #mailboxes()} up to date. */
    void refreshCatalog();

    /**
     * Stores the next version of the catalog, unless somebody else has. Either way, {@link #catalog()} is current.
     *
     * @param projection is stored with it, by a store that has SQL functions
     */
    boolean replaceCatalog(StoredCatalog next, Supplier<CatalogProjection> projection);

    /** Empty for a store that has no SQL functions. */
    default Optional<RequestStore> requests() {
        return Optional.empty();
    }

    /** The branches that are prepared and not yet finished. */
    List<BranchId> preparedBranches();

    /**
     * Applies or discards a prepared branch, and frees its groups. After a failure it is still prepared.
     *
     * @return false if there is no such branch
     */
    boolean finishPrepared(BranchId branch, boolean commit);

    /**
     * Raises the stored counts of deliveries to these, and clears the messages' marks. If a count above 0 is stored
     * already, a mark is from a later delivery and adds one. Waits for no group lock, and may skip a message that a
     * transaction has locked.
     */
    void countDeliveries(List<Delivered> messages);

    /** Whether a {@linkplain Message.Deliveries#mark mark} is that of a transaction from before this node started. */
    default boolean isOldMark(long mark) {
        return true;
    }

    /** A page of the dialogs whose key for this task is at most {@code upTo}, in order of key and handle. */
    List<SweepTask.Item> tasks(SweepTask task, long upTo, SweepTask.@Nullable Item after, int limit);

    /** The services that have a message in their queue, in a locked group or not. */
    Set<Integer> servicesWithMessages();

    /** Deletes the tallies of dropped services, unless they count something that is still stored. */
    void deleteTallies(Set<Integer> services);

    StoreViews views();

    OpenWork openWork();

    /** Present while a migration waits. No transaction can begin then, and it may be waiting for a branch to be forced. */
    default Optional<ForcedOutcomes> forcedOutcomesDuringMigration() {
        return Optional.empty();
    }

    /** What is wrong with the store itself just now. Costs no I/O. */
    default List<Alert> alerts() {
        return List.of();
    }

    /** The largest body, in bytes, that the store can read back. */
    default int largestBody() {
        return Integer.MAX_VALUE;
    }

    /** The clock that all nodes share; empty if the store has none of its own. */
    default Optional<StoreTime> time() {
        return Optional.empty();
    }

    /** Whether other processes may have the store open too. */
    default boolean servesSeveralNodes() {
        return false;
    }

    /** Whether the store is a restored copy, and the catalog does not record that yet. */
    boolean isRestored();

    /** Call once the catalog records the restore. {@link #isRestored} is then false. */
    void clearRestored();

    /** Writes a snapshot to a new file, while transactions go on. */
    void backUp(Path file);

    /** Does a little of the store's own maintenance. The sweeper calls it often, on one thread at a time. */
    default void tidy() {}

    /** Tells other nodes that these services have new messages. Neither blocks nor fails. */
    default void announce(Set<Integer> services) {}

    /** Passes on other nodes' announcements from now on. Some may be lost. */
    default void watch(IntConsumer arrivals) {}

    /** False while other nodes' announcements cannot reach this one. */
    default boolean hearsOfArrivals() {
        return true;
    }

    /** Releases the store. Prepared branches stay prepared. */
    @Override
    void close();
}
