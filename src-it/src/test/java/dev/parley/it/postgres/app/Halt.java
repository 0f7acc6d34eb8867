package dev.parley.it.postgres.app;

import jakarta.transaction.RollbackException;
import jakarta.transaction.SystemException;
import jakarta.transaction.TransactionManager;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.jboss.tm.FirstResource;

/** A resource that holds its transaction in the middle of a commit. The JVM halts once one waits at either point. */
public class Halt implements XAResource {
    public static final int EXIT_CODE = 86;

    /** A restart disarms it. */
    static volatile boolean armed;

    private static final CyclicBarrier BOTH =
            new CyclicBarrier(2, () -> Runtime.getRuntime().halt(EXIT_CODE));

    static void enlistIfArmed(Task task, TransactionManager transactions) {
        try {
            if (armed && (task == Task.HALT_UNDECIDED || task == Task.HALT_DECIDED)) {
                transactions.getTransaction().enlistResource(task == Task.HALT_DECIDED ? new First() : new Halt());
            }
        } catch (RollbackException | SystemException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Enlisted last, it is prepared last. */
    @Override
    public int prepare(Xid xid) {
        hold();
        return XA_OK;
    }

    @Override
    public void commit(Xid xid, boolean onePhase) {
        hold();
    }

    @Override
    public void start(Xid xid, int flags) {}

    @Override
    public void end(Xid xid, int flags) {}

    @Override
    public void rollback(Xid xid) {}

    @Override
    public void forget(Xid xid) {}

    @Override
    public Xid[] recover(int flags) {
        return new Xid[0];
    }

    @Override
    public boolean isSameRM(XAResource other) {
        return false;
    }

    @Override
    public int getTransactionTimeout() {
        return 0;
    }

    @Override
    public boolean setTransactionTimeout(int seconds) {
        return false;
    }

    private static void hold() {
        try {
            BOTH.await(1, TimeUnit.MINUTES);
        } catch (InterruptedException | BrokenBarrierException | TimeoutException e) {
            throw new IllegalStateException("The other transaction did not reach its point", e);
        }
    }

    private static final class First extends Halt implements FirstResource {
        @Override
        public int prepare(Xid xid) {
            return XA_OK;
        }
    }
}
