package dev.parley.adapter.outbound;

import dev.parley.BrokerException;
import dev.parley.engine.transaction.Transaction;
import dev.parley.runtime.shared.ContainerServices;
import jakarta.transaction.Status;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Joins the thread's JTA transaction through one of the server's pools. Thread-safe.
 *
 * <p>A server enlists a connection when it hands out a handle for it. This class closes the handle at once, and
 * sessions work in the broker's transaction that the enlistment began. A handle must not stay open: WildFly destroys a
 * connection whose handle outlives a transaction, and then hands it out again without enlisting it.
 *
 * @param pool gives an open handle
 * @param key tells this pool's part in a JTA transaction from those of other pools
 */
public record Enlistment(Supplier<ConnectionHandle> pool, Object key, TransactionSynchronizationRegistry transactions) {

    /**
     * The broker's part in the thread's JTA transaction; null only if the thread has none.
     *
     * @throws BrokerException if that transaction cannot be joined
     */
    @Nullable
    Transaction join() {
        int status = transactions.getTransactionStatus();
        if (status == Status.STATUS_NO_TRANSACTION) {
            return null;
        }
        if ((status == Status.STATUS_ACTIVE || status == Status.STATUS_MARKED_ROLLBACK)
                && transactions.getResource(key) instanceof Transaction joined) {
            return joined;
        }
        requireActive();
        Transaction joined = enlist();
        transactions.putResource(key, joined);
        return joined;
    }

    private Transaction enlist() {
        try (ConnectionHandle handle = pool.get()) {
            Transaction joined = handle.transaction();
            if (joined != null) {
                return joined;
            }
        }
        // Another thread may have timed the transaction out meanwhile.
        requireActive();
        throw new BrokerException(
                BrokerException.TRANSACTION_STATE,
                "The thread has a JTA transaction, which this connection factory cannot join because its pool has no"
                        + " transaction support. Give the pool XATransaction support (in a JMS definition,"
                        + " transactional = true), or suspend the transaction, as NOT_SUPPORTED does.");
    }

    private void requireActive() {
        if (transactions.getTransactionStatus() != Status.STATUS_ACTIVE) {
            throw ContainerServices.inactive(null);
        }
    }
}
