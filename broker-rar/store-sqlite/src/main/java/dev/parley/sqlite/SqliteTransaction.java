package dev.parley.sqlite;

import dev.parley.BrokerException;
import dev.parley.engine.listing.Listing;
import dev.parley.engine.listing.ListingChanges;
import dev.parley.engine.listing.RankRange;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.DiskSpace;
import dev.parley.engine.model.Handles;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Rank;
import dev.parley.engine.model.Span;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.model.Volume;
import dev.parley.engine.store.BranchId;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.Claim;
import dev.parley.engine.store.Claimed;
import dev.parley.engine.store.DialogLock;
import dev.parley.engine.store.GroupLock;
import dev.parley.engine.store.Offer;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreTransaction.KeyState;
import dev.parley.engine.store.StoreTransaction.WantedKey;
import dev.parley.engine.table.DeduplicationKeyRow;
import dev.parley.engine.table.Row;
import dev.parley.engine.table.Table;
import dev.parley.engine.table.Tables;
import dev.parley.sqlite.statement.GroupSearch;
import dev.parley.sqlite.statement.OfferQueries;
import dev.parley.sqlite.statement.Queries;
import dev.parley.sqlite.statement.TableStatements;
import dev.parley.sqlite.statement.Tallies;
import dev.parley.sqlite.statement.Write;
import dev.parley.sqlite.statement.WritePlan;
import java.io.File;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One transaction's locks. It holds no connection: each read borrows one, and sees the latest commit. */
final class SqliteTransaction implements StoreTransaction {

    private static final Logger LOG = LoggerFactory.getLogger(SqliteTransaction.class);

    private final Parts parts;
    private final LockTable locks;
    private final LockTable.Owner owner = new LockTable.Owner();
    private final Map<UUID, ConversationEndpoint> asRead = new HashMap<>();
    private boolean prepared;

    SqliteTransaction(Parts parts) {
        this.parts = parts;
        locks = parts.locks();
    }

    @Override
    public @Nullable Claimed claim(Claim claim) {
        return parts.readers().<@Nullable Claimed>read(sql -> {
            GroupSearch search = new GroupSearch(sql, claim, locks::isLocked);
            for (GroupSearch.Candidate next = search.best(); next != null; next = search.best()) {
                if (locks.tryLock(owner, next.group())) {
                    // Read again under the lock: the last holder may have committed since the search began.
                    List<StoredDialog> waiting =
                            Queries.waiting(sql, next.service(), next.group(), claim.contracts(), 2);
                    if (!waiting.isEmpty()) {
                        Span queue = Span.all(
                                MessageBox.QUEUE, waiting.get(0).endpoint().handle());
                        List<Message> messages = Queries.messages(sql, queue, claim.budget());
                        if (claim.freesRepeats() && messages.get(0).failures().count() > 0) {
                            locks.unlock(owner, next.group());
                            return Claimed.unlocked(waiting.get(0), messages);
                        }
                        return new Claimed(remember(waiting.get(0)), messages, waiting.size() > 1);
                    }
                    locks.unlock(owner, next.group());
                }
            }
            return null;
        });
    }

    @Override
    public DialogLock tryLockDialog(UUID handle) {
        return parts.readers().read(sql -> {
            Optional<UUID> group = Queries.groupOf(sql, handle);
            while (group.isPresent()) {
                boolean heldBefore = locks.holds(owner, group.get());
                if (!locks.tryLock(owner, group.get())) {
                    return new DialogLock.Busy(group.get());
                }
                Optional<StoredDialog> dialog = Queries.dialog(sql, handle);
                Optional<UUID> actual = dialog.map(stored -> stored.endpoint().group());
                if (actual.equals(group)) {
                    return new DialogLock.Locked(remember(dialog.orElseThrow()));
                }
                if (!heldBefore) {
                    locks.unlock(owner, group.get());
                }
                group = actual;
            }
            return new DialogLock.Missing();
        });
    }

    @Override
    public boolean tryUnlock(UUID group) {
        locks.unlock(owner, group);
        return true;
    }

    @Override
    public GroupLock lockGroup(UUID group, Duration wait) {
        if (!locks.lock(owner, group, wait)) {
            return GroupLock.BUSY;
        }
        return new GroupLock(
                true, parts.readers().read(sql -> Queries.serviceOf(sql, group)).orElse(null));
    }

    @Override
    public void lockNewGroup(UUID group) {
        if (!locks.tryLock(owner, group)) {
            throw new IllegalStateException("Bug: the new group id " + group + " is in use");
        }
    }

    @Override
    public Map<UUID, KeyState> lockKeys(List<WantedKey> keys) {
        return parts.readers().read(sql -> {
            Map<UUID, KeyState> states = new LinkedHashMap<>();
            for (WantedKey key : keys) {
                UUID id = key.row().id();
                boolean locked = locks.tryLock(owner, id);
                long usedUntil = TableStatements.row(sql, Tables.DEDUPLICATION_KEY, id)
                        .map(DeduplicationKeyRow::expiresAt)
                        .orElse(0L);
                boolean used = usedUntil > key.at();
                if (used && locked) {
                    locks.unlock(owner, id);
                }
                states.put(id, new KeyState(locked && !used, usedUntil));
            }
            return states;
        });
    }

    @Override
    public List<StoredDialog> waitingDialogs(int service, UUID group, Set<Integer> contracts, int limit) {
        return parts.readers().read(sql -> Queries.waiting(sql, service, group, contracts, limit)).stream()
                .map(this::remember)
                .toList();
    }

    @Override
    public List<Offer> offers(Listing listing, List<RankRange> ranges, int limit, Predicate<UUID> busy) {
        return parts.readers().read(sql -> new OfferQueries(sql, listing, limit).list(ranges, busy));
    }

    @Override
    public ListingChanges listingChanges(Set<Integer> services, long sinceVersion) {
        HeadJournal.Changes changed = parts.heads().since(services, sinceVersion);
        return parts.readers().read(sql -> {
            List<Rank> ranks = new ArrayList<>();
            for (UUID handle : changed.handles().orElse(Set.of())) {
                OfferQueries.rankOf(sql, handle).ifPresent(ranks::add);
            }
            // Ids are given in the order of the commits.
            return new ListingChanges(
                    changed.version(), Tallies.lastId(sql), changed.handles().isEmpty(), ranks);
        });
    }

    /** Keeps no marks. But the transaction's other consumers may take the dialog's next message, so it is listed again. */
    @Override
    public long markDelivered(List<Span> messages) {
        messages.stream()
                .map(Span::handle)
                .filter(handle -> !Handles.isPlain(handle))
                .forEach(parts.heads()::record);
        return 0;
    }

    @Override
    public List<StoredDialog> waitingAfter(int service, int priority, UUID group, int limit) {
        return parts.readers().read(sql -> Queries.waitingAfter(sql, service, priority, group, limit));
    }

    @Override
    public Optional<StoredDialog> peek(UUID handle) {
        return parts.readers().read(sql -> Queries.dialog(sql, handle));
    }

    @Override
    public List<Message> messages(Span span, Budget budget) {
        return parts.readers().read(sql -> Queries.messages(sql, span, budget));
    }

    @Override
    public <T extends Row> Optional<T> row(Table<T> table, UUID id) {
        return parts.readers().read(sql -> TableStatements.row(sql, table, id));
    }

    @Override
    public Optional<UUID> lastId(Table<?> table) {
        return parts.readers().read(sql -> TableStatements.lastId(sql, table));
    }

    @Override
    public Volume backlog(Set<Integer> services) {
        return parts.readers().read(sql -> Tallies.backlog(sql, services));
    }

    @Override
    public Volume transmissionBacklog() {
        return parts.readers().read(Tallies::transmissionBacklog);
    }

    @Override
    public Optional<DiskSpace> diskSpace() {
        // Unlike a FileStore, a File does not read the table of mounts. It gives 0 if the system does not answer.
        File directory = parts.directory().toFile();
        long total = directory.getTotalSpace();
        return total == 0 ? Optional.empty() : Optional.of(new DiskSpace(directory.getUsableSpace(), total));
    }

    @Override
    public void refreshCatalog() {
        // Only this process writes the file, so the store's copy is never behind.
    }

    @Override
    public void commit(Changes changes) {
        try {
            if (!changes.isEmpty()) {
                store(changes, false, writes -> {
                    parts.writer().write(sql -> Write.runAll(sql, writes));
                    parts.heads().committed(writes);
                });
            }
        } finally {
            rollback();
        }
    }

    @Override
    public void prepare(BranchId branch, Changes changes) {
        try {
            store(changes, true, writes -> parts.branches().prepare(branch, owner, writes));
            prepared = true;
        } finally {
            rollback();
        }
    }

    @Override
    public void rollback() {
        if (!prepared) {
            locks.unlockAll(owner);
        }
    }

    @Override
    public void cancel() {
        locks.cancel(owner);
    }

    private StoredDialog remember(StoredDialog locked) {
        asRead.put(locked.endpoint().handle(), locked.endpoint());
        locks.read(owner, locked.endpoint().handle(), locked.endpoint().terms().service());
        return locked;
    }

    private void store(Changes changes, boolean prepares, Consumer<List<Write>> finish) {
        WritePlan plan = new WritePlan(parts.largeBodies(), asRead, prepares);
        try {
            plan.add(changes);
            finish.accept(plan.writes());
        } catch (BrokerException | OutOfMemoryError e) {
            dropStaged(Write.cleanUp(plan.writes()));
            throw e;
        }
    }

    private void dropStaged(List<Write> drops) {
        try {
            if (!drops.isEmpty()) {
                parts.writer().write(sql -> Write.runAll(sql, drops));
            }
        } catch (BrokerException e) {
            LOG.debug("Staged bodies stay until the store is next opened.", e);
        }
    }
}
