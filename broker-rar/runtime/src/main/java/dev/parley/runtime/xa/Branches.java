package dev.parley.runtime.xa;

import dev.parley.BrokerException;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.store.BranchId;
import dev.parley.engine.transaction.Transaction;
import dev.parley.engine.transaction.Transactions;
import dev.parley.engine.xa.HeuristicOutcomes;
import dev.parley.engine.xa.Recovery;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/**
 * A broker's XA branches, which any of its resources can finish, on any thread. Thread-safe.
 *
 * <p>All branches of one global transaction share one engine transaction, and so one set of locks. Should a transaction
 * manager make several instead of joining, the last one to be prepared carries the work and the others are read-only.
 */
public final class Branches {

    private record Global(int formatId, String id) {}

    private static final class Work {
        final Global global;
        final Transaction transaction;
        final long deadline;
        int branches;
        volatile boolean timedOut;

        Work(Global global, Transaction transaction, long deadline) {
            this.global = global;
            this.transaction = transaction;
            this.deadline = deadline;
        }
    }

    private static final class Branch {
        final Work work;
        int associations;

        /** Set once a prepare or a one-phase commit has started. */
        boolean completing;

        Branch(Work work) {
            this.work = work;
        }
    }

    private static final RollbackCause ROLLED_BACK =
            RollbackCause.of("The transaction manager rolled the transaction back: it was"
                    + " marked for rollback, it timed out, or another resource failed.");

    private static final RollbackCause TIMED_OUT = RollbackCause.of("The transaction timed out.");

    private final UUID brokerId;
    private final Transactions transactions;
    private final Recovery recovery;
    private final HeuristicOutcomes heuristics;
    private final InstantSource clock;
    private final DelayedOutcomes delayed = new DelayedOutcomes();

    // Guarded by this, which is never held during I/O.
    private final Map<BranchId, Branch> branches = new HashMap<>();
    private final Map<Global, Work> open = new HashMap<>();

    public Branches(
            UUID brokerId,
            Transactions transactions,
            Recovery recovery,
            HeuristicOutcomes heuristics,
            InstantSource clock) {
        this.brokerId = brokerId;
        this.transactions = transactions;
        this.recovery = recovery;
        this.heuristics = heuristics;
        this.clock = clock;
    }

    /** Rolls back the unprepared branches that have outlived the timeout that their resource was given. */
    public void timeOut() {
        long now = clock.millis();
        List<Work> overdue;
        synchronized (this) {
            overdue =
                    open.values().stream().filter(work -> work.deadline <= now).toList();
            overdue.forEach(work -> work.timedOut = true);
        }
        overdue.forEach(work -> work.transaction.rollback(TIMED_OUT));
    }

    /** Tries again to finish the prepared branches whose outcome the store could not take. */
    public void finishDelayed() {
        delayed.retry();
    }

    UUID brokerId() {
        return brokerId;
    }

    synchronized Transaction start(BranchId id, int timeoutSeconds) throws XAException {
        if (branches.containsKey(id)) {
            throw XAErrors.of(XAException.XAER_DUPID, "Branch " + id + " has already been started.");
        }
        Global global = new Global(id.formatId(), id.global());
        long deadline = timeoutSeconds == 0 ? Long.MAX_VALUE : clock.millis() + timeoutSeconds * 1000L;
        try {
            Work work = open.computeIfAbsent(global, unused -> new Work(global, transactions.begin(), deadline));
            work.branches++;
            branches.put(id, new Branch(work));
        } catch (BrokerException e) {
            throw XAErrors.of(XAException.XAER_RMFAIL, e);
        }
        return join(id);
    }

    synchronized Transaction join(BranchId id) throws XAException {
        Branch branch = branches.get(id);
        if (branch == null) {
            throw XAErrors.unknown(id);
        }
        if (branch.completing) {
            throw XAErrors.outOfOrder(id, "is being completed, and cannot be joined");
        }
        branch.associations++;
        return branch.work.transaction;
    }

    synchronized boolean knows(BranchId id) {
        return branches.containsKey(id);
    }

    /** Ends one association. A failed one rolls the work back. */
    void leave(BranchId id, boolean failed) {
        Branch branch = find(id);
        if (branch == null) {
            return;
        }
        // The rollback comes before the association ends, since until then no other thread can prepare the branch.
        if (failed) {
            branch.work.transaction.rollback(ROLLED_BACK);
        }
        synchronized (this) {
            branch.associations--;
        }
    }

    int prepare(BranchId id) throws XAException {
        Work work = startCompletingInTime(id);
        boolean prepared = false;
        try {
            if (isLast(work) || work.timedOut) {
                prepared = work.transaction.prepare(id);
            }
            return prepared ? XAResource.XA_OK : XAResource.XA_RDONLY;
        } catch (RuntimeException e) {
            throw XAErrors.rolledBack(e, work.timedOut);
        } finally {
            if (!prepared) {
                forget(id);
            }
        }
    }

    void commitOnePhase(BranchId id) throws XAException {
        Work work = startCompletingInTime(id);
        try {
            work.transaction.commit();
        } catch (RuntimeException e) {
            boolean unknown =
                    e instanceof BrokerException failure && failure.errorNumber() == BrokerException.OUTCOME_UNKNOWN;
            throw unknown ? XAErrors.of(XAException.XAER_RMFAIL, e) : XAErrors.rolledBack(e, work.timedOut);
        } finally {
            forget(id);
        }
    }

    void commitPrepared(BranchId id) throws XAException {
        Branch branch = find(id);
        if (branch != null
                && !branch.work.transaction.isPrepared()
                && !delayed.unreported().contains(id)) {
            throw XAErrors.outOfOrder(id, "has not been prepared");
        }
        finish(id, true, () -> branch == null ? recovery.finish(id, true) : branch.work.transaction.commitPrepared());
    }

    void rollback(BranchId id) throws XAException {
        Branch branch = find(id);
        finish(id, false, () -> {
            if (branch == null) {
                return recovery.finish(id, false);
            }
            branch.work.transaction.rollback(ROLLED_BACK);
            return !branch.work.transaction.wasFinishedElsewhere();
        });
    }

    /** Implements XAResource.forget, for a branch whose outcome an operator has forced. */
    void forgetForced(BranchId id) throws XAException {
        try {
            if (knows(id) || recovery.preparedBranches().contains(id) || !heuristics.forget(id.toString())) {
                throw knows(id) || prepared().contains(id)
                        ? XAErrors.outOfOrder(id, "has no heuristic outcome to forget")
                        : XAErrors.unknown(id);
            }
        } catch (RuntimeException e) {
            throw XAErrors.of(XAException.XAER_RMFAIL, e);
        }
    }

    /**
     * The branches for XAResource.recover: the prepared ones, and finished ones that the transaction manager has yet to
     * hear of.
     */
    List<BranchId> prepared() throws XAException {
        try {
            return Stream.of(recovery.preparedBranches(), delayed.unreported(), heuristics.unforgotten())
                    .flatMap(Collection::stream)
                    .distinct()
                    .toList();
        } catch (RuntimeException e) {
            throw XAErrors.of(XAException.XAER_RMFAIL, e);
        }
    }

    private void finish(BranchId id, boolean commit, BooleanSupplier outcome) throws XAException {
        boolean found;
        try {
            found = outcome.getAsBoolean();
        } catch (RuntimeException e) {
            delayed.add(id, commit, () -> {
                boolean unused = outcome.getAsBoolean();
                forget(id);
            });
            throw XAErrors.of(commit ? XAException.XA_RETRY : XAException.XAER_RMFAIL, e);
        }
        forget(id);
        if (!found) {
            reportIfForced(id);
        }
        if (!delayed.reported(id) && !found) {
            throw XAErrors.unknown(id);
        }
    }

    private void reportIfForced(BranchId id) throws XAException {
        Optional<Boolean> committed;
        try {
            committed = heuristics.outcomeOf(id);
        } catch (RuntimeException e) {
            throw XAErrors.of(XAException.XAER_RMFAIL, e);
        }
        if (committed.isPresent()) {
            delayed.reported(id);
            throw XAErrors.forced(id, committed.get());
        }
    }

    // The sweeper may have marked the branch as timed out but not yet rolled it back. It is rolled back here, so that
    // it cannot be prepared.
    private Work startCompletingInTime(BranchId id) throws XAException {
        Work work = startCompleting(id);
        if (work.timedOut) {
            work.transaction.rollback(TIMED_OUT);
        }
        return work;
    }

    private Work startCompleting(BranchId id) throws XAException {
        synchronized (this) {
            Branch branch = branches.get(id);
            if (branch != null) {
                if (branch.completing || branch.associations > 0) {
                    throw XAErrors.outOfOrder(id, branch.completing ? "is already prepared" : "has not been ended");
                }
                branch.completing = true;
                withdraw(branch.work);
                return branch.work;
            }
        }
        throw prepared().contains(id) ? XAErrors.outOfOrder(id, "is already prepared") : XAErrors.unknown(id);
    }

    private synchronized boolean isLast(Work work) {
        return work.branches == 0;
    }

    private synchronized @Nullable Branch find(BranchId id) {
        return branches.get(id);
    }

    private synchronized void forget(BranchId id) {
        Branch branch = branches.remove(id);
        if (branch != null && !branch.completing) {
            withdraw(branch.work);
        }
    }

    private void withdraw(Work work) {
        if (--work.branches == 0) {
            open.remove(work.global, work);
        }
    }
}
