package dev.parley.testing.broker;

import static org.awaitility.Awaitility.await;

import dev.parley.BrokerException;
import dev.parley.runtime.session.BrokerConnection;
import dev.parley.runtime.session.ConnectionSession;
import jakarta.transaction.Transaction;
import java.util.concurrent.atomic.AtomicReference;

/** A session whose transactions are JTA's, so that the behaviour tests join them as an application's beans would. */
final class JtaSession extends ConnectionSession {

    private interface Step {
        void run() throws Exception;
    }

    private final AtomicReference<Transaction> own;

    JtaSession(BrokerConnection connection) {
        this(connection, new AtomicReference<>());
    }

    // Tests interleave several transactions on one thread, so each call first resumes this session's transaction.
    private JtaSession(BrokerConnection connection, AtomicReference<Transaction> own) {
        super(() -> {
            enter(own.get());
            return connection;
        });
        this.own = own;
    }

    static void enter(Transaction transaction) {
        perform(() -> {
            Narayana.MANAGER.suspend();
            if (transaction != null) {
                Narayana.MANAGER.resume(transaction);
            }
        });
    }

    @Override
    public void begin() {
        enter(null);
        perform(() -> {
            Narayana.MANAGER.begin();
            own.set(Narayana.MANAGER.suspend());
        });
    }

    @Override
    public void commit() {
        enter(own.getAndSet(null));
        perform(Narayana.MANAGER::commit);
    }

    @Override
    public void rollback() {
        enter(own.getAndSet(null));
        perform(Narayana.MANAGER::rollback);
        // The broker counts the failure on another thread. Wait for that, as the test may check the count next.
        await().until(() -> TestStore.background.get() == 0);
    }

    @Override
    public void close() {
        if (own.get() != null) {
            rollback();
        }
        super.close();
    }

    private static void perform(Step step) {
        try {
            step.run();
        } catch (Exception e) {
            throw new BrokerException(BrokerException.TRANSACTION_STATE, e.toString(), e);
        }
    }
}
