package dev.parley.it.crash.app;

import dev.parley.it.crash.app.CrashPoint.Ending;
import dev.parley.it.crash.app.CrashPoint.Observer;
import dev.parley.it.crash.app.CrashPoint.ResourceOrder;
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
public final class CrashInjector {
    /** The system property that switches this on. */
    public static final String ENABLED = "crash.inject";

    /** The number of the order whose transaction is held. */
    public static final int HELD_ORDER = 1;

    private static final String LEDGER = "java:/LedgerDS";
    private static final Set<String> HELD_STREAMS = ConcurrentHashMap.newKeySet();

    /** The driver closes a connection that is no longer referenced. */
    private static final Set<XAConnection> OPEN = ConcurrentHashMap.newKeySet();

    private CrashInjector() {}

    /** If the order is to be held at this stage, writes its row and returns true. */
    static boolean intercept(Stage stage, Order order) {
        if (!Boolean.getBoolean(ENABLED) || order.number() != HELD_ORDER) {
            return false;
        }
        if (HELD_STREAMS.contains(order.stream())) {
            // Nothing more is committed for it, so that the crash leaves exactly what the point says.
            ObservedResource.hold();
        }
        for (CrashPoint point : CrashPoint.ALL) {
            if (point.stream(order.api(), stage).equals(order.stream())) {
                HELD_STREAMS.add(order.stream());
                try {
                    leadTo(point, stage, order);
                } catch (Exception e) {
                    throw new IllegalStateException("Cannot reach the crash point of " + order, e);
                }
                return true;
            }
        }
        return false;
    }

    private static void leadTo(CrashPoint point, Stage stage, Order order) throws Exception {
        Transaction transaction = Jndi.lookup(TransactionManager.class, "java:/TransactionManager")
                .getTransaction();
        Consumer<Step> hold = ObservedResource.holdAt(point.step(), order.stream());
        Function<Observer, Consumer<Step>> from = observer -> observer == point.observer() ? hold : step -> {};
        String shared = System.getProperty("parley.datasource");
        if (point.resourceOrder() != ResourceOrder.ONE_PHASE) {
            if (shared != null) {
                // A JMS send would enlist the broker's branch only at its flush.
                Jndi.lookup(DataSource.class, shared).getConnection().close();
            }
            Rows.insert(enlistResources(transaction, point, from), stage, order);
        } else if (shared != null) {
            Rows.insert(shared, stage, order);
        }
        Consumer<Step> synchronization = from.apply(Observer.SYNCHRONIZATION);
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
            Transaction transaction, CrashPoint point, Function<Observer, Consumer<Step>> from) throws Exception {
        PGXADataSource source = new PGXADataSource();
        source.setUrl(System.getProperty("crash.database"));
        XAConnection connection = source.getXAConnection("postgres", "unused");
        OPEN.add(connection);
        if (point.observer() == Observer.FIRST) {
            transaction.enlistResource(new ObservedResource.First(null, LEDGER, from.apply(Observer.FIRST)));
        }
        transaction.enlistResource(
                point.resourceOrder() == ResourceOrder.DATABASE_FIRST
                        ? new ObservedResource.First(connection.getXAResource(), LEDGER, from.apply(Observer.DATABASE))
                        : new ObservedResource(connection.getXAResource(), LEDGER, from.apply(Observer.DATABASE)));
        if (point.observer() == Observer.LAST) {
            transaction.enlistResource(new ObservedResource(null, LEDGER, from.apply(Observer.LAST)));
        }
        if (point.ending() == Ending.VETO) {
            transaction.enlistResource(new ObservedResource.Veto(LEDGER));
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
