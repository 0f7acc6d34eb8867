package dev.parley.adapter;

import dev.parley.BrokerException;
import dev.parley.jms.client.Line;
import dev.parley.runtime.xa.BrokerConnection;
import jakarta.transaction.Status;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a session in whatever JTA transaction its thread has. For one thread at a time.
 *
 * <p>A server enlists a connection only when it hands it out, and does not tell it when its transaction is suspended.
 * So a lease is good for one transaction, or for none, and is exchanged when the thread's transaction changes.
 */
final class Enlistment implements Line {

    private final Supplier<Lease> pool;
    private final TransactionSynchronizationRegistry transactions;
    private @Nullable Lease lease;
    private @Nullable Object transactionKey;

    /** Whether the pool put the lease in the JTA transaction. One without transaction support does not. */
    private boolean enlisted;

    /** Whether the session has a local transaction, which would be lost with the lease. */
    private boolean pinned;

    Enlistment(Supplier<Lease> pool, TransactionSynchronizationRegistry transactions) {
        this.pool = pool;
        this.transactions = transactions;
    }

    @Override
    public BrokerConnection get() {
        Object key = transactions.getTransactionKey();
        ParleyManagedConnection owner = lease == null ? null : lease.owner();
        if (owner != null && Objects.equals(key, transactionKey)) {
            return owner.connection();
        }
        if (pinned) {
            throw refusal(
                    owner == null
                            ? "The server has taken the session's connection back, and its local transaction has been"
                                    + " rolled back. Open another session."
                            : "The session has a local transaction, and cannot join the JTA transaction as well."
                                    + " Finish it first, or use another session.");
        }
        return exchange(key);
    }

    /** A connection can leave its JTA transaction at any moment, when another thread times that out. */
    @Override
    public void allowOwnCommit() {
        if (enlisted) {
            throw transactionOver();
        }
    }

    void pin(boolean hasLocalTransaction) {
        pinned = hasLocalTransaction;
    }

    /** Tells the server of a local transaction of the application's. */
    void announce(int event) {
        ParleyManagedConnection owner = lease == null ? null : lease.owner();
        if (owner != null) {
            owner.announce(event, lease);
        }
    }

    @Override
    public void release() {
        Lease old = lease;
        lease = null;
        if (old != null) {
            old.close();
        }
    }

    private BrokerConnection exchange(@Nullable Object key) {
        release();
        if (key != null && !isActive()) {
            throw transactionOver();
        }
        Lease fresh = pool.get();
        lease = fresh;
        transactionKey = key;
        ParleyManagedConnection owner = fresh.owner();
        if (owner == null) {
            throw refusal("The server has taken the session's connection back. Roll back and try again.");
        }
        // In this order, so that a timeout in between is not taken for a pool without transaction support.
        enlisted = key != null && (owner.connection().transaction() != null || !isActive());
        return owner.connection();
    }

    private boolean isActive() {
        return transactions.getTransactionStatus() == Status.STATUS_ACTIVE;
    }

    private static BrokerException transactionOver() {
        return refusal("The thread's JTA transaction has timed out, is marked for rollback or has ended, so Parley"
                + " cannot work in it. Start a new one.");
    }

    private static BrokerException refusal(String message) {
        return new BrokerException(BrokerException.TRANSACTION_STATE, message);
    }
}
