package dev.parley.postgres;

import static dev.parley.postgres.connection.Sql.Column.ints;
import static dev.parley.postgres.connection.Sql.Column.longs;
import static dev.parley.postgres.connection.Sql.Column.uuids;

import dev.parley.BrokerException;
import dev.parley.engine.listing.Listing;
import dev.parley.engine.listing.ListingChanges;
import dev.parley.engine.listing.RankRange;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Delivered;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Span;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.model.Volume;
import dev.parley.engine.sql.RequestReader;
import dev.parley.engine.sql.RequestedDialog;
import dev.parley.engine.store.BranchId;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.Claim;
import dev.parley.engine.store.Claimed;
import dev.parley.engine.store.DialogLock;
import dev.parley.engine.store.FailureCount;
import dev.parley.engine.store.FailureCounter;
import dev.parley.engine.store.GroupLock;
import dev.parley.engine.store.Offer;
import dev.parley.engine.store.StoreFailures;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreTransaction.KeyState;
import dev.parley.engine.store.StoreTransaction.WantedKey;
import dev.parley.engine.table.Row;
import dev.parley.engine.table.Table;
import dev.parley.postgres.cluster.SilentNodes;
import dev.parley.postgres.connection.Faults;
import dev.parley.postgres.connection.Sql;
import dev.parley.postgres.connection.SqlTransaction;
import dev.parley.postgres.request.PostgresRequestReader;
import dev.parley.postgres.statement.Bodies;
import dev.parley.postgres.statement.Calls;
import dev.parley.postgres.statement.CatalogCopy;
import dev.parley.postgres.statement.DeliveryStatements;
import dev.parley.postgres.statement.KeyLocks;
import dev.parley.postgres.statement.OfferQueries;
import dev.parley.postgres.statement.Rows;
import dev.parley.postgres.statement.TableQueries;
import dev.parley.postgres.statement.Tallies;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One transaction's row locks and reads. Each method is one round trip. */
final class PostgresTransaction implements StoreTransaction {

    private static final String DEADLOCK = "40P01";
    private static final String CLAIM = locking(
            "(dialog).*, (stored).*, body_size, others_wait, marked, freed",
            "parley.claim(?, ?, ?, ?, ?, ?, ?, ?, ?::integer, ?::integer, ?, ?, ?)");
    private static final String TRY_LOCK_DIALOG = locking(
            "(dialog).*, busy_group, requested_group, is_new, free_mark", "parley.try_lock_dialog(?, ?, ?::bigint, ?)");
    private static final String LOCK_GROUP = locking("locked.*", "parley.lock_group(?, ?) locked");
    private static final String TAKE_PLACE = locking("taken", "parley.take_place(?, ?) taken");

    private final Shared shared;
    private final SqlTransaction sqlTransaction;
    private final Map<UUID, ConversationEndpoint> asRead = new HashMap<>();
    private final Set<UUID> placeholders = new HashSet<>();
    private final FailureClassifier failures;
    private final PostgresRequestReader requests;
    private final int mark;
    private long catalogVersion;
    private long mailboxVersion;
    private volatile int backend;
    private boolean written;
    private boolean lockedKeys;
    private boolean prepared;
    private volatile boolean cancelled;

    /** What all transactions of a store use. */
    record Shared(
            Faults faults,
            CatalogCopy catalog,
            ClaimHints hints,
            Tallies tallies,
            SettledArrivals arrivals,
            PreparedBranches branches) {}

    PostgresTransaction(Shared shared, SqlTransaction sqlTransaction) {
        this.shared = shared;
        this.sqlTransaction = sqlTransaction;
        failures = new FailureClassifier(shared.faults());
        requests = new PostgresRequestReader(this::use, !sqlTransaction.isOwn());
        mark = sqlTransaction.database().heartbeat().mark();
    }

    @Override
    public @Nullable Claimed claim(Claim claim) {
        return claim(claim, false);
    }

    @Override
    public @Nullable Claimed claimToDeliver(Claim claim) {
        return claim(claim, true);
    }

    private @Nullable Claimed claim(Claim claim, boolean delivers) {
        List<Integer> services = List.copyOf(claim.services());
        Claim.ReaderLimit limit = claim.readerLimit();
        List<Message> messages = new ArrayList<>();
        List<Claimed> found = new ArrayList<>(1);
        Bodies.WithinBudget bodies = new Bodies.WithinBudget(claim.budget());
        search(sql -> sql.list(
                row -> {
                    if (found.isEmpty()) {
                        failures.times().recordLimits(row);
                        found.add(
                                row.getBoolean("freed")
                                        ? Claimed.unlocked(Rows.dialog(row), messages)
                                        : new Claimed(
                                                dialog(row),
                                                messages,
                                                row.getBoolean("others_wait"),
                                                row.getBoolean("marked"),
                                                true));
                    }
                    UUID handle = found.get(0).dialog().endpoint().handle();
                    return messages.add(
                            bodies.next(sql, row, handle, MessageBox.QUEUE).orElseThrow());
                },
                CLAIM,
                mark,
                ints(services, id -> id),
                longs(services, shared.hints()::of),
                ints(claim.contracts(), id -> id),
                uuids(claim.skip(), id -> id),
                claim.before().key(),
                claim.budget().count(),
                claim.budget().bytes(),
                claim.budget().loadedBytes(),
                limit == null ? null : limit.queue(),
                limit == null ? null : limit.readers(),
                delivers,
                claim.frontOnly(),
                claim.freesRepeats()));
        if (found.isEmpty()) {
            return null;
        }
        shared.hints().claimed(found.get(0).dialog().endpoint().terms(), messages.get(0));
        return found.get(0);
    }

    @Override
    public boolean takeReaderPlace(Claim.ReaderLimit limit) {
        return search(sql ->
                        sql.first(row -> row.getBoolean("taken"), TAKE_PLACE, mark, limit.queue(), limit.readers()))
                .orElseThrow();
    }

    @Override
    public DialogLock tryLockDialog(UUID handle) {
        return tryLockDialog(handle, false, null, 0);
    }

    @Override
    public DialogLock tryLockUnlessMarked(Span message, long knownMark) {
        return tryLockDialog(message.handle(), false, message.first(), knownMark);
    }

    @Override
    public DialogLock tryLockDialogUnlessRequested(UUID handle) {
        return tryLockDialog(handle, true, null, 0);
    }

    @Override
    public Optional<RequestReader> requests() {
        return Optional.of(requests);
    }

    private DialogLock tryLockDialog(UUID handle, boolean unlessRequested, @Nullable Long offered, long knownMark) {
        Sql.Row<DialogLock> reader = row -> {
            failures.times().recordLimits(row);
            if (row.getObject("requested_group") != null) {
                return new DialogLock.Requested(
                        new RequestedDialog(handle, Rows.uuid(row, "requested_group"), row.getBoolean("is_new")));
            }
            if (row.getObject("free_mark") != null) {
                return new DialogLock.Marked(row.getLong("free_mark"));
            }
            return row.getObject("busy_group") != null
                    ? new DialogLock.Busy(Rows.uuid(row, "busy_group"))
                    : new DialogLock.Locked(dialog(row));
        };
        return use(sql -> sql.first(reader, TRY_LOCK_DIALOG, mark, handle, unlessRequested, offered, knownMark))
                .orElseGet(DialogLock.Missing::new);
    }

    @Override
    public GroupLock lockGroup(UUID group, Duration wait) {
        long deadline = System.nanoTime() + wait.toNanos();
        do {
            if (cancelled || Thread.currentThread().isInterrupted()) {
                throw StoreFailures.waitStopped(group, cancelled);
            }
            long millis = Math.max(0, TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime()));
            Optional<GroupLock> lock = use(sql -> awaitLock(sql, group, millis));
            if (lock.isPresent()) {
                if (lock.get().service() == null) {
                    placeholders.add(group);
                }
                return lock.get();
            }
        } while (deadline - System.nanoTime() > 0);
        return GroupLock.BUSY;
    }

    @Override
    public void lockNewGroup(UUID group) {
        // Nobody else can see the group before the commit that inserts its row.
    }

    @Override
    public Map<UUID, KeyState> lockKeys(List<WantedKey> keys) {
        lockedKeys = true;
        return use(true, sql -> KeyLocks.lock(sql, keys));
    }

    @Override
    public List<StoredDialog> waitingDialogs(int service, UUID group, Set<Integer> contracts, int limit) {
        return use(sql -> sql.list(
                this::dialog,
                "SELECT * FROM parley.waiting_dialogs(?, ?, ?, ?)",
                service,
                group,
                ints(contracts, id -> id),
                limit));
    }

    @Override
    public List<Offer> offers(Listing listing, List<RankRange> ranges, int limit, Predicate<UUID> busy) {
        return search(OfferQueries.list(listing, ranges, limit));
    }

    @Override
    public ListingChanges listingChanges(Set<Integer> services, long sinceVersion) {
        ListingChanges changes = search(sql -> shared.arrivals().changesSince(sql, sinceVersion));
        // This transaction no longer sees the messages that it has deleted, but a rollback would bring them back.
        return written ? new ListingChanges(changes.version(), 0, changes.anywhere(), changes.ranks()) : changes;
    }

    @Override
    public List<StoredDialog> waitingAfter(int service, int priority, UUID group, int limit) {
        return search(sql -> sql.list(
                Rows::dialog, "SELECT * FROM parley.waiting_after(?, ?, ?, ?)", service, priority, group, limit));
    }

    @Override
    public Optional<StoredDialog> peek(UUID handle) {
        return use(sql -> sql.first(Rows::dialog, "SELECT * FROM parley.peek(?)", handle));
    }

    @Override
    public List<Message> messages(Span span, Budget budget) {
        Bodies.WithinBudget bodies = new Bodies.WithinBudget(budget);
        return use(sql -> sql.present(
                row -> bodies.next(sql, row, span.handle(), span.box()),
                "SELECT (stored).*, body_size FROM parley.messages(?, ?, ?, ?, ?, ?, ?)",
                span.handle(),
                span.box().code(),
                span.first(),
                span.last(),
                budget.count(),
                budget.bytes(),
                budget.loadedBytes()));
    }

    @Override
    public <T extends Row> Optional<T> row(Table<T> table, UUID id) {
        return use(sql -> TableQueries.row(sql, table, id));
    }

    @Override
    public Optional<UUID> lastId(Table<?> table) {
        return use(sql -> TableQueries.lastId(sql, table));
    }

    @Override
    public long markDelivered(List<Span> messages) {
        return use(DeliveryStatements.mark(messages));
    }

    @Override
    public Volume backlog(Set<Integer> services) {
        return use(sql -> Tallies.backlog(sql, services));
    }

    @Override
    public Volume transmissionBacklog() {
        return use(Tallies::transmissionBacklog);
    }

    @Override
    public void refreshCatalog() {
        use(shared.catalog()::refresh);
    }

    @Override
    public void commit(Changes changes) {
        if (changes.isEmpty() && sqlTransaction.isOwn()) {
            // A rollback frees the locks just as well, drops the placeholders, and needs no sync.
            rollback();
        } else if (!changes.isEmpty() || !placeholders.isEmpty()) {
            write(changes, null);
            try {
                sqlTransaction.commit();
            } catch (SQLException e) {
                throw shared.faults().translateCommit(e);
            }
        }
    }

    @Override
    public void prepare(BranchId branch, Changes changes) {
        write(changes, branch);
        prepared = true;
        // After PREPARE the connection is in no transaction, so this only returns it to the pool.
        rollback();
    }

    @Override
    public void rollback() {
        try {
            sqlTransaction.rollback();
        } catch (SQLException e) {
            failures.rollbackFailed(e);
        }
    }

    /** Nothing has been written yet, so the transaction can keep its locks and commit only the failure. */
    @Override
    public Optional<FailureCounter> rollbackUntilCounted() {
        if (sqlTransaction.isOwn() && !prepared && !lockedKeys && placeholders.isEmpty() && isSessionAlive()) {
            return Optional.of(this::recordFailureAndCommit);
        }
        rollback();
        return Optional.empty();
    }

    /** Checks the session with an empty statement. If the server has ended it, only the next statement is told why. */
    private boolean isSessionAlive() {
        try {
            return sqlTransaction.use(sql -> sql.first(row -> true, "SELECT")).isPresent();
        } catch (SQLException e) {
            failures.rollbackFailed(e);
            return false;
        }
    }

    private List<FailureCount> recordFailureAndCommit(List<Delivered> messages, long failedAt, String why) {
        List<FailureCount> counts = use(true, DeliveryStatements.recordFailure(messages, failedAt, why));
        try {
            sqlTransaction.commit();
        } catch (SQLException e) {
            throw shared.faults().translateCommit(e);
        }
        return counts;
    }

    @Override
    public Optional<BrokerException> timeLimitExceeded(@Nullable Throwable failure) {
        return sqlTransaction.isOwn()
                ? failures.timeLimit()
                : failures.timeLimitOnSharedConnection(failure, () -> sqlTransaction.wasLost(backend));
    }

    @Override
    public boolean isDiskFault(@Nullable Throwable failure) {
        return Faults.isDiskFault(failure);
    }

    @Override
    public boolean wasInterrupted() {
        return shared.faults().wasDownLately() || (!prepared && sqlTransaction.wasLost(backend));
    }

    @Override
    public int process() {
        return backend;
    }

    @Override
    public void cancel() {
        cancelled = true;
    }

    private void write(Changes changes, @Nullable BranchId prepareAs) {
        try {
            use(true, sql -> {
                Calls calls = new Calls(sql, asRead).forAll(changes, placeholders);
                if (prepareAs == null) {
                    calls.send();
                } else {
                    shared.branches().prepare(sql, calls, prepareAs);
                }
                return calls;
            });
        } catch (RuntimeException | OutOfMemoryError e) {
            rollback();
            throw e;
        }
        written = true;
        shared.tallies().added(changes.size());
        asRead.clear();
        placeholders.clear();
    }

    private Optional<GroupLock> awaitLock(Sql sql, UUID group, long millis) throws SQLException {
        Sql.Row<GroupLock> reader = row -> {
            recordSession(row);
            failures.times().recordLimits(row);
            return new GroupLock(true, row.getObject("owner", Integer.class));
        };
        try {
            return sql.first(reader, LOCK_GROUP, mark, group, millis);
        } catch (SQLException e) {
            if (DEADLOCK.equals(e.getSQLState())) {
                throw StoreFailures.deadlock(group, e);
            }
            throw e;
        }
    }

    private StoredDialog dialog(ResultSet row) throws SQLException {
        recordSession(row);
        StoredDialog dialog = Rows.dialog(row);
        asRead.putIfAbsent(dialog.endpoint().handle(), dialog.endpoint());
        requests.locked(dialog.endpoint().handle(), row);
        return dialog;
    }

    private void recordSession(ResultSet row) throws SQLException {
        catalogVersion = row.getLong("catalog_version");
        mailboxVersion = row.getLong("mailbox_version");
        backend = row.getInt("backend");
    }

    /** A query that calls a locking function. Its first parameter is the node's {@linkplain SilentNodes#MARK mark}. */
    private static String locking(String columns, String function) {
        return "SELECT " + columns + ", " + TransactionTimes.LIMITS + " FROM " + SilentNodes.MARK + ", " + function;
    }

    private <T> T search(Sql.Work<T> work) {
        try {
            sqlTransaction.beforeSearch();
        } catch (SQLException e) {
            throw shared.faults().translate(e);
        }
        return use(work);
    }

    private <T> T use(Sql.Work<T> work) {
        return use(false, work);
    }

    private <T> T use(boolean writes, Sql.Work<T> work) {
        try {
            return sqlTransaction.use(sql -> {
                long sentAt = System.nanoTime();
                T result = work.on(sql);
                shared.catalog().saw(sql, catalogVersion, mailboxVersion);
                failures.times().recordStatement(sentAt);
                return result;
            });
        } catch (SQLException e) {
            throw failures.statementFailed(e, writes);
        }
    }
}
