package dev.parley.engine.transaction;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.parley.BrokerException;
import dev.parley.engine.Engine;
import dev.parley.engine.dialog.HeldGroup;
import dev.parley.engine.message.Received;
import dev.parley.engine.poison.ConsumedMessages;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.poison.UncleanStops;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.engine.store.BranchId;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.FailureCounter;
import dev.parley.engine.store.StoreBusyException;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.work.CommitPlanner;
import dev.parley.engine.work.UnitOfWork;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One transaction of the broker, from its first statement to its outcome.
 *
 * <p>Thread-safe: a transaction manager may roll it back from its own thread while a statement runs or waits.
 */
public final class Transaction {

    private enum Phase {
        ACTIVE,
        PREPARED,
        COMMITTED,
        ROLLED_BACK
    }

    private static final long USUAL_DOUBT_MILLIS = 1_000;
    private static final Set<Integer> DOOMING =
            Set.of(BrokerException.DEADLOCK, BrokerException.LOCK_TIMEOUT, BrokerException.STORE_FAILED);

    private final Engine engine;
    private final StoreTransaction store;
    private final boolean joined;
    private final UnitOfWork unit;
    private final Receiver receiver;
    private final Statements statements;
    private volatile Phase phase = Phase.ACTIVE;
    private volatile @Nullable Thread thread;
    private @Nullable BranchId branch;
    private @Nullable RollbackCause cause;
    private final Set<Integer> reached = new HashSet<>();
    private boolean flushed;
    private @Nullable FailureCounter failureCounter;
    private volatile boolean metFullPool;
    private volatile boolean finishedElsewhere;
    private volatile long preparedAt;
    private @Nullable Thread interrupted;

    /** While true, a listener has the received messages, and its reader will say why they were rolled back. */
    private boolean delivering;

    public Transaction(Engine engine, StoreTransaction store, boolean joined) {
        this.joined = joined;
        this.engine = engine;
        this.store = store;
        unit = new UnitOfWork(engine, this, store);
        receiver = new Receiver(engine, unit);
        statements = new Statements(engine, unit, receiver);
    }

    /** Runs statements. A deadlock, a lock timeout or a failure of the store rolls the transaction back. */
    public synchronized <T> T run(Function<Statements, T> work) {
        requireActive();
        thread = Thread.currentThread();
        try {
            T result = work.apply(statements);
            receiver.consumed().markShown();
            if (joined) {
                engine.redelivery().awaitOutcome(receiver.consumed());
            }
            if (flushed) {
                flush();
            }
            return result;
        } catch (BrokerException e) {
            noteFullPool(e);
            if (DOOMING.contains(e.errorNumber())) {
                undo(new RollbackCause(e.toString(), e, false));
            }
            throw e;
        }
    }

    /** Receives a listener's next delivery. The reader must call {@link #delivered} when it is over. */
    public synchronized List<Received> deliver(ReceiveSource source) {
        delivering = true;
        return run(unused -> receiver.deliver(source));
    }

    /** Ends a delivery. If it was rolled back, its group is free again only now that the listener has returned. */
    public synchronized void delivered(@Nullable RollbackCause failure) {
        if (Thread.currentThread().equals(interrupted)) {
            boolean unused = Thread.interrupted();
        }
        if (delivering && phase == Phase.ROLLED_BACK) {
            RollbackCause own = requireNonNull(cause);
            // A refused flush knows the cause better than the container that reports the failed commit.
            boolean knowsBetter = !own.counts() || failure == null || (own.exception() != null && failure.counts());
            settle(knowsBetter ? own : requireNonNull(failure), true);
        }
        delivering = false;
    }

    public synchronized boolean holdsGroups() {
        return !unit.groups().isEmpty();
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
        boolean found = engine.store().finishPrepared(requireNonNull(branch), true);
        if (phase == Phase.PREPARED) {
            finish(Phase.COMMITTED, true);
        }
        return found;
    }

    /**
     * For a joined transaction that is about to commit: writes its changes, as every later statement then does at once.
     *
     * @throws BrokerException after which it must roll back
     */
    public synchronized void flush() {
        requireActive();
        flushed = true;
        try {
            store.commit(collect());
            unit.written();
            statements.savepoints().clear();
        } catch (RuntimeException | Error e) {
            // The store refuses like this when the application's own SQL has spoilt the transaction.
            if (e instanceof BrokerException refusal && refusal.errorNumber() == BrokerException.TRANSACTION_STATE) {
                cause = RollbackCause.of(e);
            } else {
                undo(new RollbackCause(e.toString(), e, false));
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
     * The container has rolled a joined transaction back.
     *
     * @param later counts the failure, which needs a connection, once the transaction's own is back in its pool
     */
    public void rolledBack(RollbackCause why, Executor later) {
        store.cancel();
        synchronized (this) {
            undo(requireNonNullElse(cause, why), later);
        }
    }

    /** Rolls back, prepared or not. Does nothing if the transaction is over. Only a prepared one can fail to. */
    public void rollback(RollbackCause why) {
        store.cancel();
        synchronized (this) {
            undo(why);
        }
    }

    /** The thread that ran the last statement; null once the transaction no longer depends on it. */
    public @Nullable Thread thread() {
        return phase == Phase.ACTIVE ? thread : null;
    }

    public void metFullPool() {
        metFullPool = true;
    }

    public int process() {
        return store.process();
    }

    /** Whether it has been prepared for so long that an operator may have forced it, and freed its groups. */
    boolean mayHaveBeenForced() {
        return phase == Phase.PREPARED && engine.now() - preparedAt > USUAL_DOUBT_MILLIS;
    }

    /** An operator's rollback. A listener keeps its group until it returns, so it is interrupted. False unless active. */
    public boolean evict(RollbackCause why) {
        store.cancel();
        synchronized (this) {
            Thread holder = thread();
            if (holder == null) {
                return false;
            }
            undo(why);
            if (delivering) {
                interrupted = holder;
                holder.interrupt();
            }
            return true;
        }
    }

    /** Rolls back unless prepared, and blames no message: for a broker or listener that is stopping. */
    public void abandon(BrokerException reason) {
        store.cancel();
        synchronized (this) {
            if (phase == Phase.ACTIVE) {
                if (receiver.consumed().count() > 0 && UncleanStops.isExiting(thread)) {
                    engine.uncleanStops().exitedDuring(receiver.consumed());
                }
                undo(new RollbackCause(reason.toString(), reason, false));
            } else if (phase == Phase.PREPARED) {
                // Recovery may roll it back, and knows nothing of its deliveries.
                engine.deliveryCounts().putBack(receiver.consumed().delivered());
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
                preparedAt = engine.now();
                phase = Phase.PREPARED;
            }
        } catch (RuntimeException | Error e) {
            noteFullPool(e);
            undo(new RollbackCause(e.toString(), e, false));
            throw e;
        }
    }

    private void noteFullPool(Throwable failure) {
        if (failure instanceof StoreBusyException) {
            engine.poolWasFull();
        }
    }

    private Changes collect() {
        CommitPlanner planner = new CommitPlanner(engine, unit);
        Changes changes = planner.collect();
        reached.addAll(planner.reached());
        receiver.marks().writing(unit.dialogs());
        return changes;
    }

    private void undo(RollbackCause why) {
        undo(why, Runnable::run);
    }

    private void undo(RollbackCause why, Executor counter) {
        if (phase != Phase.ACTIVE && phase != Phase.PREPARED) {
            return;
        }
        ConsumedMessages consumed = receiver.consumed();
        engine.deliveryCounts().rolledBack(consumed);
        receiver.marks().rollingBack();
        engine.redelivery().holdBack(consumed);
        try {
            if (phase == Phase.PREPARED) {
                finishedElsewhere = !engine.store().finishPrepared(requireNonNull(branch), false);
            }
            // Locks are kept only if the count follows at once, on this thread.
            if (!joined
                    && why.counts()
                    && consumed.count() > 0
                    && Thread.currentThread().equals(thread())) {
                failureCounter = store.rollbackUntilCounted().orElse(null);
            } else {
                store.rollback();
            }
        } catch (RuntimeException e) {
            settle(RollbackCause.excused(e.toString()), false);
            throw e;
        }
        cause = why;
        reached.clear();
        finish(Phase.ROLLED_BACK, true);
        if (!delivering && !consumed.sources().isEmpty()) {
            counter.execute(() -> settle(why, false));
        }
    }

    private void settle(RollbackCause why, boolean listener) {
        FailureCounter counter = failureCounter;
        failureCounter = null;
        engine.poison()
                .settle(
                        receiver.consumed(),
                        why,
                        listener,
                        metFullPool,
                        store,
                        requireNonNullElse(counter, engine.store()));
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
        receiver.marks().finished();
        if (joined) {
            engine.redelivery().outcomeKnown(receiver.consumed());
        }
        engine.poison().finished(receiver.consumed(), outcome == Phase.COMMITTED);
        engine.activity().finished(receiver.consumed(), outcome == Phase.COMMITTED);
        engine.forget(this);
        engine.arrived(reached);
        freed.forEach(engine.signals()::released);
    }

    private void requireActive() {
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
