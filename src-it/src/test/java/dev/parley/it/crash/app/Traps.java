package dev.parley.it.crash.app;

import dev.parley.it.crash.app.CrashPoint.Ending;
import dev.parley.it.crash.app.CrashPoint.Seat;
import dev.parley.it.crash.app.CrashPoint.Turns;
import jakarta.transaction.Synchronization;
import jakarta.transaction.Transaction;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.sql.Connection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import javax.sql.XAConnection;
import org.postgresql.xa.PGXADataSource;

/** Leads one transaction of each stream to the crash point that the stream is named for. */
public final class Traps {
    /** The system property that sets the traps. */
    public static final String SET = "crash.traps";

    /** The number of the order that is caught. */
    public static final int VICTIM = 1;

    private static final String LEDGER = "java:/LedgerDS";
    private static final Set<String> SPRUNG = ConcurrentHashMap.newKeySet();

    /** The driver closes a connection that is no longer referenced. */
    private static final Set<XAConnection> OPEN = ConcurrentHashMap.newKeySet();

    private Traps() {}

    /** If the order is caught at this stage, writes its row and returns true. */
    static boolean spring(Stage stage, Order order) {
        if (!Boolean.getBoolean(SET) || order.number() != VICTIM) {
            return false;
        }
        if (SPRUNG.contains(order.stream())) {
            // Nothing more is committed for it, so that the crash leaves exactly what the point says.
            Tripwire.hold();
        }
        for (CrashPoint point : CrashPoint.ALL) {
            if (point.stream(order.api(), stage).equals(order.stream())) {
                SPRUNG.add(order.stream());
                try {
                    leadTo(point, stage, order);
                } catch (Exception e) {
                    throw new IllegalStateException("Cannot set the trap for " + order, e);
                }
                return true;
            }
        }
        return false;
    }

    private static void leadTo(CrashPoint point, Stage stage, Order order) throws Exception {
        Transaction transaction = Jndi.lookup(TransactionManager.class, "java:/TransactionManager")
                .getTransaction();
        Consumer<Step> hold = Tripwire.holdAt(point.step(), order.stream());
        Function<Seat, Consumer<Step>> from = seat -> seat == point.seat() ? hold : step -> {};
        String shared = System.getProperty("parley.datasource");
        if (point.turns() != Turns.ONE_PHASE) {
            if (shared != null) {
                // A JMS send would enlist the broker's branch only at its flush.
                Jndi.lookup(DataSource.class, shared).getConnection().close();
            }
            Rows.insert(enlistResources(transaction, point, from), stage, order);
        } else if (shared != null) {
            Rows.insert(shared, stage, order);
        }
        Consumer<Step> synchronization = from.apply(Seat.SYNCHRONIZATION);
        transaction.registerSynchronization(new Watch(synchronization, Step.BEFORE_COMPLETION));
        Jndi.lookup(TransactionSynchronizationRegistry.class, "java:jboss/TransactionSynchronizationRegistry")
                .registerInterposedSynchronization(new Watch(synchronization, Step.FLUSHED));
        if (point.ending() == Ending.ROLLBACK) {
            transaction.setRollbackOnly();
        }
        synchronization.accept(Step.WORK_DONE);
    }

    /** The database is enlisted by hand, because a pool's resource can be neither watched nor put first. */
    private static Connection enlistResources(
            Transaction transaction, CrashPoint point, Function<Seat, Consumer<Step>> from) throws Exception {
        PGXADataSource source = new PGXADataSource();
        source.setUrl(System.getProperty("crash.database"));
        XAConnection connection = source.getXAConnection("postgres", "unused");
        OPEN.add(connection);
        if (point.seat() == Seat.FIRST) {
            transaction.enlistResource(new Tripwire.First(null, LEDGER, from.apply(Seat.FIRST)));
        }
        transaction.enlistResource(
                point.turns() == Turns.DATABASE_FIRST
                        ? new Tripwire.First(connection.getXAResource(), LEDGER, from.apply(Seat.DATABASE))
                        : new Tripwire(connection.getXAResource(), LEDGER, from.apply(Seat.DATABASE)));
        if (point.seat() == Seat.LAST) {
            transaction.enlistResource(new Tripwire(null, LEDGER, from.apply(Seat.LAST)));
        }
        if (point.ending() == Ending.VETO) {
            transaction.enlistResource(new Tripwire.Veto(LEDGER));
        }
        return connection.getConnection();
    }

    private record Watch(Consumer<Step> steps, Step before) implements Synchronization {
        @Override
        public void beforeCompletion() {
            steps.accept(before);
        }

        @Override
        public void afterCompletion(int status) {
            steps.accept(Step.AFTER_COMPLETION);
        }
    }
}
