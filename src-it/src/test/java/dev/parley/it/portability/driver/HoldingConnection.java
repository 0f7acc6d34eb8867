package dev.parley.it.portability.driver;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import javax.transaction.xa.XAException;
import javax.transaction.xa.Xid;
import org.postgresql.core.BaseConnection;
import org.postgresql.xa.PGXAConnection;

/**
 * Holds a transaction that has written an entry which the table {@code holds} names. It waits for an advisory lock that the
 * test has, so the test sees it waiting. This needs nothing of the server, and so works in every one.
 */
public final class HoldingConnection extends PGXAConnection {
    public static final int LOCK = 1;

    public enum Point {
        /** The database has prepared, and the server has not heard so. Recovery must roll back. */
        UNDECIDED,
        /** The server has logged its decision, and the database has not heard so. Recovery must commit. */
        DECIDED
    }

    private final Connection physical;
    private Optional<Point> point = Optional.empty();

    HoldingConnection(BaseConnection physical) throws SQLException {
        super(physical);
        this.physical = physical;
    }

    @Override
    public int prepare(Xid xid) throws XAException {
        point = query("SELECT point FROM holds JOIN entries USING (name, step)").map(Point::valueOf);
        try {
            int vote = super.prepare(xid);
            holdAt(Point.UNDECIDED);
            return vote;
        } catch (XAException refused) {
            // The driver cannot be used again until it is told to roll back, which a server need not do after a
            // refusal.
            rollback(xid);
            throw refused;
        }
    }

    @Override
    public void commit(Xid xid, boolean onePhase) throws XAException {
        holdAt(Point.DECIDED);
        super.commit(xid, onePhase);
    }

    private void holdAt(Point reached) {
        if (point.equals(Optional.of(reached))) {
            query("SELECT pg_advisory_xact_lock_shared(" + LOCK + ")");
        }
    }

    private Optional<String> query(String sql) {
        try (Statement statement = physical.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            return rows.next() ? Optional.of(rows.getString(1)) : Optional.empty();
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }
}
