package dev.parley.it.crash.app;

import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.jboss.tm.FirstResource;
import org.jboss.tm.XAResourceWrapper;

/**
 * An XA resource that reports each step of its branch, so that the transaction can be held there for a crash. It passes
 * the calls on to a database, or has none and only watches.
 *
 * <p>A dynamic proxy will not do: that is serializable, so Narayana would try to write it to its log.
 */
public class ObservedResource implements XAResourceWrapper {
    /** Starts the line that is printed for each transaction that is held. */
    public static final String HELD = "Held for the crash: ";

    private final XAResource database;
    private final String datasource;
    private final Consumer<Step> steps;

    /** @param datasource the one whose recovery answers for this branch */
    public ObservedResource(XAResource database, String datasource, Consumer<Step> steps) {
        this.database = database;
        this.datasource = datasource;
        this.steps = steps;
    }

    /** Holds the thread at one step, until the server is killed. */
    public static Consumer<Step> holdAt(Step chosen, String name) {
        return step -> {
            if (step == chosen) {
                System.out.println(HELD + name);
                hold();
            }
        };
    }

    static void hold() {
        new Semaphore(0).acquireUninterruptibly();
    }

    @Override
    public void start(Xid xid, int flags) throws XAException {
        if (database != null) {
            database.start(xid, flags);
        }
    }

    @Override
    public void end(Xid xid, int flags) throws XAException {
        pass(Step.BEFORE_END, () -> database.end(xid, flags), Step.AFTER_END);
    }

    @Override
    public int prepare(Xid xid) throws XAException {
        pass(Step.BEFORE_PREPARE, () -> database.prepare(xid), Step.AFTER_PREPARE);
        return XA_OK;
    }

    @Override
    public void commit(Xid xid, boolean onePhase) throws XAException {
        pass(Step.BEFORE_COMMIT, () -> database.commit(xid, onePhase), Step.AFTER_COMMIT);
    }

    @Override
    public void rollback(Xid xid) throws XAException {
        pass(Step.BEFORE_ROLLBACK, () -> database.rollback(xid), Step.AFTER_ROLLBACK);
    }

    @Override
    public void forget(Xid xid) {}

    @Override
    public Xid[] recover(int flags) {
        return new Xid[0];
    }

    @Override
    public boolean isSameRM(XAResource other) {
        return other == this;
    }

    @Override
    public int getTransactionTimeout() {
        return 0;
    }

    @Override
    public boolean setTransactionTimeout(int seconds) {
        return false;
    }

    @Override
    public XAResource getResource() {
        return database;
    }

    @Override
    public String getProductName() {
        return "PostgreSQL";
    }

    @Override
    public String getProductVersion() {
        return "any";
    }

    @Override
    public String getJndiName() {
        return datasource;
    }

    private void pass(Step before, Call call, Step after) throws XAException {
        steps.accept(before);
        if (database != null) {
            call.run();
        }
        steps.accept(after);
    }

    private interface Call {
        void run() throws XAException;
    }

    /** Resources take their turns in the order of enlistment, unless one asks to be the first. */
    public static final class First extends ObservedResource implements FirstResource {
        public First(XAResource database, String datasource, Consumer<Step> steps) {
            super(database, datasource, steps);
        }
    }

    /** Votes no, so that the branches before it are rolled back after their prepare. */
    static final class Veto extends ObservedResource {
        Veto(String datasource) {
            super(null, datasource, step -> {});
        }

        @Override
        public int prepare(Xid xid) throws XAException {
            throw new XAException(XAException.XA_RBROLLBACK);
        }
    }
}
