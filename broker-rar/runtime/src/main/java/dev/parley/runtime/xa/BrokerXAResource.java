package dev.parley.runtime.xa;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.store.BranchId;
import dev.parley.engine.transaction.Transaction;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.jspecify.annotations.Nullable;

/** The XAResource of one connection. It keeps only that connection's association; branches belong to the broker. */
public final class BrokerXAResource implements XAResource {

    private record Association(BranchId branch, Transaction transaction, Thread thread) {}

    /**
     * The threads that are inside {@link #isSameRM} of another provider's resource. It ends a recursion between the
     * two.
     */
    private static final Set<Thread> COMPARING_THREADS = ConcurrentHashMap.newKeySet();

    private final Branches branches;
    private final BooleanSupplier inLocalTransaction;
    private final boolean alwaysEmpty;
    private final Map<BranchId, Association> suspended = new HashMap<>();
    private @Nullable Association active;
    private @Nullable Transaction failedElsewhere;
    private int timeoutSeconds;

    public BrokerXAResource(Branches branches, BooleanSupplier inLocalTransaction, boolean alwaysEmpty) {
        this.alwaysEmpty = alwaysEmpty;
        this.branches = branches;
        this.inLocalTransaction = inLocalTransaction;
    }

    /**
     * The transaction in which statements run. One that has timed out stays current: its thread does not know yet, and
     * its next statements must fail and not commit on their own.
     */
    public synchronized @Nullable Transaction transaction() {
        return active != null ? active.transaction() : failedElsewhere;
    }

    /** Whether its connection works through a shared datasource instead, so that a branch of its own holds no work. */
    public boolean isAlwaysEmpty() {
        return alwaysEmpty;
    }

    public synchronized void forgetFailure() {
        failedElsewhere = null;
    }

    @Override
    public synchronized void start(Xid xid, int flags) throws XAException {
        BranchId id = idOf(xid);
        if (flags != TMNOFLAGS && flags != TMJOIN && flags != TMRESUME) {
            throw badFlags("start", flags);
        }
        if (inLocalTransaction.getAsBoolean()) {
            throw XAErrors.of(XAException.XAER_OUTSIDE, "The session has a local transaction. Finish that first.");
        }
        if (active != null) {
            throw XAErrors.outOfOrder(active.branch(), "is still active on this session");
        }
        if ((flags == TMRESUME) != suspended.containsKey(id) && flags != TMNOFLAGS) {
            throw branches.knows(id)
                    ? XAErrors.outOfOrder(id, flags == TMRESUME ? "is not suspended" : "is suspended")
                    : XAErrors.unknown(id);
        }
        Transaction transaction = switch (flags) {
            case TMRESUME -> requireNonNull(suspended.remove(id)).transaction();
            case TMJOIN -> branches.join(id);
            default -> branches.start(id, timeoutSeconds);
        };
        active = new Association(id, transaction, Thread.currentThread());
        failedElsewhere = null;
    }

    @Override
    public void end(Xid xid, int flags) throws XAException {
        BranchId id = idOf(xid);
        if (flags != TMSUCCESS && flags != TMFAIL && flags != TMSUSPEND) {
            throw badFlags("end", flags);
        }
        if (dissociate(id, flags)) {
            branches.leave(id, flags == TMFAIL);
        }
    }

    @Override
    public int prepare(Xid xid) throws XAException {
        return branches.prepare(idOf(xid));
    }

    @Override
    public void commit(Xid xid, boolean onePhase) throws XAException {
        if (onePhase) {
            branches.commitOnePhase(idOf(xid));
        } else {
            branches.commitPrepared(idOf(xid));
        }
    }

    @Override
    public void rollback(Xid xid) throws XAException {
        BranchId id = idOf(xid);
        if (isActiveOnThisThread(id)) {
            throw XAErrors.outOfOrder(id, "has not been ended");
        }
        branches.rollback(id);
    }

    @Override
    public Xid[] recover(int flags) throws XAException {
        if ((flags & ~(TMSTARTRSCAN | TMENDRSCAN)) != 0) {
            throw badFlags("recover", flags);
        }
        return (flags & TMSTARTRSCAN) == 0 ? new Xid[0] : branches.prepared().toArray(new Xid[0]);
    }

    @Override
    public void forget(Xid xid) throws XAException {
        branches.forgetForced(idOf(xid));
    }

    /**
     * A server wraps pooled resources. So an unknown resource is asked the same question, and a wrapper passes it on to
     * Parley's resource inside.
     */
    @Override
    public boolean isSameRM(@Nullable XAResource other) throws XAException {
        if (other instanceof BrokerXAResource ours) {
            // The broker's id is not compared: after a redeployment the broker has the same id, but not the old open
            // branches.
            return ours.branches == branches;
        }
        if (other == null || !COMPARING_THREADS.add(Thread.currentThread())) {
            return false;
        }
        try {
            return other.isSameRM(this);
        } finally {
            COMPARING_THREADS.remove(Thread.currentThread());
        }
    }

    @Override
    public synchronized int getTransactionTimeout() {
        return timeoutSeconds;
    }

    @Override
    public synchronized boolean setTransactionTimeout(int seconds) throws XAException {
        if (seconds < 0) {
            throw XAErrors.of(XAException.XAER_INVAL, "A timeout of " + seconds + " seconds is negative.");
        }
        timeoutSeconds = seconds;
        return true;
    }

    @Override
    public String toString() {
        return "Parley broker " + branches.brokerId();
    }

    /** Returns whether an association has ended for good. Narayana ends a joined resource twice, which does no harm. */
    private synchronized boolean dissociate(BranchId id, int flags) throws XAException {
        Association ending = active != null && active.branch().equals(id) ? active : null;
        if (ending != null) {
            active = null;
            if (flags == TMSUSPEND) {
                suspended.put(id, ending);
            } else if (flags == TMFAIL && ending.thread() != Thread.currentThread()) {
                failedElsewhere = ending.transaction();
            }
            return flags != TMSUSPEND;
        }
        if (flags != TMSUSPEND && suspended.remove(id) != null) {
            return true;
        }
        if (!branches.knows(id)) {
            throw XAErrors.unknown(id);
        }
        if (flags == TMSUSPEND) {
            throw XAErrors.outOfOrder(id, "is not active on this session");
        }
        return false;
    }

    /** XA lets another thread roll back a branch that is still active, as a timeout does. */
    private synchronized boolean isActiveOnThisThread(BranchId id) {
        return active != null && active.branch().equals(id) && active.thread().equals(Thread.currentThread());
    }

    private static BranchId idOf(@Nullable Xid xid) throws XAException {
        if (xid == null) {
            throw XAErrors.of(XAException.XAER_INVAL, "The Xid is null.");
        }
        return BranchId.of(xid);
    }

    private static XAException badFlags(String operation, int flags) {
        return XAErrors.of(XAException.XAER_INVAL, "The flags 0x%x are not valid for %s.".formatted(flags, operation));
    }
}
