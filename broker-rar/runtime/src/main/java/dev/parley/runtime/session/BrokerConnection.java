package dev.parley.runtime.session;

import dev.parley.BrokerException;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.transaction.Transaction;
import dev.parley.runtime.xa.Branches;
import dev.parley.runtime.xa.BrokerXAResource;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/** A connection to the broker. It is in an XA branch, in a local transaction, or in neither. Thread-safe. */
public final class BrokerConnection {

    private final SessionContext context;
    private final BrokerXAResource resource;
    private final Branches branches;
    private final Supplier<@Nullable Transaction> global;
    private final boolean sharesDatasource;
    private final AtomicReference<@Nullable Transaction> local = new AtomicReference<>();

    /** On a shared datasource, {@code shared} gives the broker's part in the thread's JTA transaction. */
    public BrokerConnection(
            SessionContext context, Branches branches, @Nullable Supplier<@Nullable Transaction> shared) {
        this(context, branches, shared, shared != null);
    }

    private BrokerConnection(
            SessionContext context,
            Branches branches,
            @Nullable Supplier<@Nullable Transaction> jta,
            boolean sharesDatasource) {
        this.context = context;
        this.branches = branches;
        this.sharesDatasource = sharesDatasource;
        resource = new BrokerXAResource(branches, () -> local.get() != null, sharesDatasource);
        global = jta != null ? jta : resource::transaction;
    }

    /**
     * A connection that is never enlisted itself, and asks {@code jta} for the broker's part in the thread's JTA
     * transaction before each statement. One on a shared datasource has its own way to join, and is returned as it is.
     */
    public BrokerConnection joining(Supplier<@Nullable Transaction> jta) {
        return sharesDatasource ? this : new BrokerConnection(context, branches, jta, false);
    }

    /** A connection that ignores the thread's JTA transaction, even on a shared datasource. */
    public BrokerConnection ignoringJta() {
        return new BrokerConnection(context, branches, null, false);
    }

    public SessionContext context() {
        return context;
    }

    /** Whether it joins the thread's JTA transaction by itself, and so must not be enlisted. */
    public boolean sharesDatasource() {
        return sharesDatasource;
    }

    /** Always the same object. It also serves for recovery. */
    public XAResource xaResource() {
        return resource;
    }

    /** The transaction that a statement would now belong to; null if it would commit on its own. */
    public @Nullable Transaction transaction() {
        Transaction own = local.get();
        Transaction joined = global.get();
        if (own != null && joined != null) {
            throw new BrokerException(
                    BrokerException.TRANSACTION_STATE,
                    "The session has a local transaction, and cannot join the JTA transaction as well."
                            + " Finish it first, or use another session.");
        }
        return own != null ? own : joined;
    }

    public void begin() {
        if (transaction() != null) {
            throw new BrokerException(
                    BrokerException.TRANSACTION_STATE,
                    "The session is already in a transaction, and transactions do not nest. Leave out begin().");
        }
        local.set(context.transactions().begin());
    }

    public void commit() {
        takeLocal().commit();
    }

    public void rollback(RollbackCause why) {
        takeLocal().rollback(why);
    }

    /** Makes the connection as new for its next user, rolling back a local transaction that was left open. */
    public void reset() {
        Transaction left = local.getAndSet(null);
        if (left != null) {
            left.rollback(RollbackCause.of("The session was closed with its transaction open."));
        }
        resource.forgetFailure();
    }

    private Transaction takeLocal() {
        Transaction transaction = local.getAndSet(null);
        if (transaction == null) {
            throw new BrokerException(
                    BrokerException.TRANSACTION_STATE, "There is no local transaction to finish. Call begin() first.");
        }
        return transaction;
    }
}
