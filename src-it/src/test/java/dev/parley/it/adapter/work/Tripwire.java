package dev.parley.it.adapter.work;

import jakarta.transaction.RollbackException;
import jakarta.transaction.SystemException;
import jakarta.transaction.Transaction;
import jakarta.transaction.TransactionManager;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.sql.XAConnection;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.jboss.tm.FirstResource;
import org.postgresql.xa.PGXADataSource;

/**
 * The database's XA resource, with a crash point. A transaction that reaches its point waits there, and the JVM halts
 * once there is one at each point.
 */
public class Tripwire extends ForwardingResource {
    public static final int EXIT_CODE = 86;

    /** The database's URL, once the wire is armed. A restart disarms it. */
    static volatile String armed;

    private static final CyclicBarrier HALT = new CyclicBarrier(
            CrashPoint.values().length, () -> Runtime.getRuntime().halt(EXIT_CODE));

    private final CrashPoint point;

    private Tripwire(XAResource database, CrashPoint point) {
        super(database);
        this.point = point;
    }

    /** Writes a row in a transaction that the broker has joined already, and that will never finish. */
    static void addRow(TransactionManager transactions, CrashPoint point, String run, UUID dialog) {
        System.out.println(run + " holds " + dialog);
        try {
            Rows.insert(enlist(transactions.getTransaction(), point), run, dialog, 0, 1);
        } catch (SQLException | SystemException | RollbackException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Connection enlist(Transaction transaction, CrashPoint point)
            throws SQLException, SystemException, RollbackException {
        PGXADataSource source = new PGXADataSource();
        source.setUrl(armed);
        source.setUser("postgres");
        XAConnection connection = source.getXAConnection();
        XAResource database = connection.getXAResource();
        transaction.enlistResource(
                point == CrashPoint.DATABASE_COMMITTED ? new First(database, point) : new Tripwire(database, point));
        return connection.getConnection();
    }

    @Override
    public int prepare(Xid xid) throws XAException {
        int vote = database.prepare(xid);
        tripAt(CrashPoint.BOTH_PREPARED);
        return vote;
    }

    @Override
    public void commit(Xid xid, boolean onePhase) throws XAException {
        tripAt(CrashPoint.BROKER_COMMITTED);
        database.commit(xid, onePhase);
        tripAt(CrashPoint.DATABASE_COMMITTED);
    }

    /** Named as the server names the datasource that will recover this branch. */
    @Override
    public String getJndiName() {
        return Rows.DATASOURCE;
    }

    private void tripAt(CrashPoint here) {
        if (here == point) {
            try {
                HALT.await(1, TimeUnit.MINUTES);
            } catch (InterruptedException | BrokenBarrierException | TimeoutException e) {
                throw new IllegalStateException("The other crash points were not reached", e);
            }
        }
    }

    /** Resources take their turns in the order of enlistment, unless one asks to be the first. */
    private static final class First extends Tripwire implements FirstResource {
        First(XAResource database, CrashPoint point) {
            super(database, point);
        }
    }
}
