package dev.parley.engine.transaction;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.parley.BrokerException;
import dev.parley.engine.dialog.HeldGroup;
import dev.parley.engine.message.Received;
import dev.parley.engine.model.Handles;
import dev.parley.engine.poison.ConsumedMessages;
import dev.parley.engine.poison.DeliveryTracker;
import dev.parley.engine.poison.HeapReserve;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.engine.store.BranchId;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.StoreBusyException;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.work.BodyLoader;
import dev.parley.engine.work.CommitPlanner;
import dev.parley.engine.work.GroupHolders;
import dev.parley.engine.work.UnitOfWork;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One transaction of the broker, from its first statement to its outcome.
 *
 * <p>Thread-safe: a transaction manager may roll it back from its own thread while a statement runs or waits.
 */
public final class Transaction implements GroupHolders.Holder {

    record Parts(
            UnitOfWork unit,
            DeliveryTracker tracker,
            Receiver receiver,
            BodyLoader bodies,
            Statements statements,
            SentMessages sent,
            Supplier<CommitPlanner> planners) {}

    private enum Phase {
        ACTIVE,
        PREPARED,
        COMMITTED,
        ROLLED_BACK
    }

    private static final long USUAL_DOUBT_MILLIS = 1_000;
    private static final Set<Integer> ROLLBACK_ERRORS =
            Set.of(BrokerException.DEADLOCK, BrokerException.LOCK_TIMEOUT, BrokerException.STORE_FAILED);

    private final Transactions owner;
    private final StoreTransaction store;

    private final UnitOfWork unit;
    private final Receiver receiver;
    private final BodyLoader bodies;
    private final Statements statements;
    private final SentMessages sent;
    private final DeliveryTracker tracker;
    private final Supplier<CommitPlanner> planners;
    private volatile Phase phase = Phase.ACTIVE;
    private volatile @Nullable Thread thread;
    private volatile @Nullable String client;
    private @Nullable BranchId branch;
    private @Nullable RollbackCause cause;
    private final Set<Integer> reached = new HashSet<>();
    private boolean mustRollBack;
    private boolean flushed;

    private volatile boolean finishedElsewhere;
    private volatile long preparedAt;
    private @Nullable Thread interrupted;

    /** While true, a listener has the received messages, and its reader will say why they were rolled back. */
    private boolean delivering;

    Transaction(Transactions owner, StoreTransaction store, boolean joined) {
        this.owner = owner;
        this.store = store;
        Parts parts = owner.partsFor(this, store, joined);
        unit = parts.unit();
        tracker = parts.tracker();
        receiver = parts.receiver();
        bodies = parts.bodies();
        statements = parts.statements();
        sent = parts.sent();
        planners = parts.planners();
    }

    /** Runs statements. A deadlock, a lock timeout, a failure of the store or a full heap rolls the transaction back. */
    public synchronized <T> T run(Function<Statements, T> work) {
        requireActive();
        thread = Thread.currentThread();
        try {
            T result = work.apply(statements);
            tracker.statementReturned();
            bodies.statementReturned();
            if (flushed) {
                flush();
            }
            return result;
        } catch (BrokerException e) {
            reportIfPoolFull(e);
            if (isRolledBackBy(e)) {
                undo(RollbackCause.excused(e));
            }
            throw e;
        } catch (OutOfMemoryError e) {
            // The statement may be half done. A commit could then remove a message that the application never got.
            startRollback();
            undo(RollbackCause.excused(e));
            throw e;
        }
    }

    public static boolean isRolledBackBy(BrokerException failure) {
        return ROLLBACK_ERRORS.contains(failure.errorNumber());
    }

    /** Call first if the transaction commits as soon as its statements have returned. */
    synchronized void commitsAtOnce() {
        bodies.commitsAtOnce();
    }

    /** Receives a listener's next delivery. The reader must call {@link #delivered} when it is over. */
    public synchronized List<Received> deliver(ReceiveSource source) {
        delivering = true;
        return run(unused -> receiver.deliver(source));
    }

    /** Ends a delivery. After a rollback its group is released only here, when the listener has returned. */
    public synchronized void delivered(@Nullable RollbackCause failure) {
        if (Thread.currentThread().equals(interrupted)) {
            boolean unused = Thread.interrupted();
        }
        if (delivering && phase == Phase.ROLLED_BACK) {
            tracker.judgeDelivery(requireNonNull(cause), failure);
        }
        delivering = false;
    }

    public synchronized boolean holdsGroups() {
        return !unit.groups().isEmpty();
    }

    /** Leaves out the groups of plain messages that are alone in theirs. */
    synchronized boolean holdsOrderedGroups() {
        return !unit.groups().keySet().stream().allMatch(Handles::isPlain);
    }

    public boolean isPrepared() {
        return phase == Phase.PREPARED;
    }

    /** After a rollback: whether its prepared branch had already been finished through the store. */
    public boolean wasFinishedElsewhere() {
        return finishedElsewhere;
    }

    public boolean isRolledBack() {
        return phase == Phase.ROLLED_BACK;
    }

    /**
     * Commits in one phase.
     *
     * @throws BrokerException after which it is rolled back, unless that is {@link BrokerException#OUTCOME_UNKNOWN}
     */
    public synchronized void commit() {
        write(null);
    }

    /**
     * Makes the commit certain to succeed, or throws and is rolled back.
     *
     * @return false if nothing has changed, and the transaction is therefore over
     */
    public synchronized boolean prepare(BranchId id) {
        write(id);
        return phase == Phase.PREPARED;
    }

    /**
     * Commits after {@link #prepare}. After a failure it is still prepared, with its locks.
     *
     * @return false if the branch had already been finished through the store
     */
    public synchronized boolean commitPrepared() {
        boolean found = owner.finishPrepared(requireNonNull(branch), true);
        if (phase == Phase.PREPARED) {
            finish(Phase.COMMITTED, true);
        }
        return found;
    }

    /**
     * Writes the changes of a joined transaction that is about to commit. Each later statement writes its own at once.
     *
     * @throws BrokerException after which it must roll back
     */
    public synchronized void flush() {
        requireActive();
        flushed = true;
        try {
            store.commit(collect());
            unit.written();

        } catch (RuntimeException | Error e) {
            // The store throws this when the application's own SQL has aborted the database transaction.
            if (e instanceof BrokerException refusal && refusal.errorNumber() == BrokerException.TRANSACTION_STATE) {
                cause = RollbackCause.of(e);
            } else {
                undo(RollbackCause.excused(e));
            }
            throw e;
        }
    }

    /** The container has committed a joined transaction. */
    public synchronized void committed() {
        if (phase == Phase.ACTIVE) {
            finish(Phase.COMMITTED, true);
        }
    }

    /**
     * Call when the container has rolled a joined transaction back.
     *
     * @param later runs the counting of the failure. That needs a connection, so it must wait until the transaction's
     *     own is back in the pool
     */
    public void rolledBack(RollbackCause why, Executor later) {
        store.cancel();
        synchronized (this) {
            undo(requireNonNullElse(cause, why), later);
        }
    }

    /**
     * Rolls back, prepared or not. Does nothing if the transaction is over. It can fail only for a prepared
     * transaction.
     */
    public void rollback(RollbackCause why) {
        store.cancel();
        synchronized (this) {
            undo(why);
        }
    }

    @Override
    public @Nullable Thread thread() {
        return phase == Phase.ACTIVE ? thread : null;
    }

    /** Records that it waits for a remote client. The thread of its last statement goes on to other work. */
    synchronized void awaitClient(String description) {
        client = description;
        thread = null;
    }

    @Override
    public @Nullable String client() {
        return phase == Phase.ACTIVE ? client : null;
    }

    ConsumedMessages consumed() {
        return tracker.consumed();
    }

    public void metFullPool() {
        tracker.metFullPool();
    }

    @Override
    public int process() {
        return store.process();
    }

    @Override
    public boolean mayHaveBeenForced() {
        return phase == Phase.PREPARED && unit.now() - preparedAt > USUAL_DOUBT_MILLIS;
    }

    /** A listener keeps its group until it returns, so its thread is interrupted too. */
    @Override
    public boolean evict(String reason) {
        store.cancel();
        synchronized (this) {
            Thread holder = thread();
            if (holder == null && client() == null) {
                return false;
            }
            undo(RollbackCause.of(reason));
            if (delivering && holder != null) {
                interrupted = holder;
                holder.interrupt();
            }
            return true;
        }
    }

    /** Rolls back unless prepared, and counts no failure. For a broker or listener that is stopping. */
    public void abandon(BrokerException reason) {
        store.cancel();
        synchronized (this) {
            if (phase == Phase.ACTIVE) {
                tracker.abandonedOn(thread);
                undo(RollbackCause.excused(reason));
            } else if (phase == Phase.PREPARED) {
                tracker.abandonedPrepared();
            }
        }
    }

    private void write(@Nullable BranchId prepareAs) {
        requireActive();
        try {
            Changes changes = collect();
            if (prepareAs == null || changes.isEmpty()) {
                store.commit(changes);
                // An empty poll must not wake the poller, or it would spin.
                finish(Phase.COMMITTED, !changes.isEmpty() || !receiver.hasPolledInVain());
            } else {
                store.prepare(prepareAs, changes);
                branch = prepareAs;
                preparedAt = unit.now();
                phase = Phase.PREPARED;
            }
        } catch (RuntimeException | Error e) {
            startRollback();
            reportIfPoolFull(e);
            undo(RollbackCause.excused(e));
            throw e;
        }
    }

    private void reportIfPoolFull(Throwable failure) {
        if (failure instanceof StoreBusyException) {
            owner.poolWasFull();
        }
    }

    private Changes collect() {
        statements.savepoints().clear();
        CommitPlanner planner = planners.get();
        Changes changes = planner.collect();
        reached.addAll(planner.reached());
        tracker.writing(unit.dialogs());
        return changes;
    }

    /** Allocates nothing. From here on the transaction cannot commit, even if its rollback runs out of memory. */
    private void startRollback() {
        mustRollBack |= phase == Phase.ACTIVE;
        HeapReserve.releaseIfRunOut();
    }

    private void undo(RollbackCause why) {
        undo(why, Runnable::run);
    }

    private void undo(RollbackCause why, Executor counter) {
        if (phase != Phase.ACTIVE && phase != Phase.PREPARED) {
            return;
        }
        startRollback();
        tracker.rollingBack();
        try {
            if (phase == Phase.PREPARED) {
                finishedElsewhere = !owner.finishPrepared(requireNonNull(branch), false);
            }
            tracker.rollBackStore(why, Thread.currentThread().equals(thread()));
        } catch (RuntimeException e) {
            tracker.judge(RollbackCause.excused(e.toString()));
            throw e;
        }
        cause = why;
        reached.clear();
        finish(Phase.ROLLED_BACK, true);
        if (!delivering && !tracker.consumed().sources().isEmpty()) {
            counter.execute(() -> tracker.judge(why));
        }
    }

    private void finish(Phase outcome, boolean announce) {
        phase = outcome;
        Set<Integer> freed = new HashSet<>();
        for (HeldGroup group : unit.groups().values()) {
            if (announce && group.isStored()) {
                freed.add(requireNonNull(group.service()));
            }
        }
        unit.clear();
        bodies.finished(outcome == Phase.COMMITTED);
        tracker.finished(outcome == Phase.COMMITTED);
        if (tracker.consumed().count() > 0) {
            owner.count(tracker.consumed(), outcome == Phase.COMMITTED, unit.catalog());
        }
        owner.finished(this, reached, freed);
        if (outcome == Phase.COMMITTED) {
            sent.committed();
        }
    }

    private void requireActive() {
        if (mustRollBack) {
            undo(RollbackCause.excused("The JVM ran out of memory."));
        }
        if (phase == Phase.ROLLED_BACK) {
            RollbackCause why = requireNonNull(cause);
            throw new BrokerException(
                    BrokerException.TRANSACTION_STATE,
                    "The transaction has been rolled back, so end it and start another. The reason: " + why.reason(),
                    why.exception());
        }
        if (phase != Phase.ACTIVE) {
            throw new BrokerException(
                    BrokerException.TRANSACTION_STATE,
                    "The transaction is " + phase.name().toLowerCase(Locale.ROOT) + " and takes no more statements.");
        }
    }
}
