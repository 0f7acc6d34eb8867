package dev.parley.runtime.session;

import dev.parley.BrokerException;
import dev.parley.engine.poison.HeapReserve;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.security.Caller;
import dev.parley.engine.transaction.Statements;
import dev.parley.engine.transaction.Transaction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A session on a connection. Its statements run in the connection's XA branch or local transaction, or else commit one
 * by one.
 */
public class ConnectionSession extends AbstractSession {

    private final Supplier<BrokerConnection> connection;
    private final Supplier<Caller> caller;
    private volatile boolean closed;

    /** The connection on which the application, and not a container, has a local transaction open. */
    private volatile @Nullable BrokerConnection began;

    /**
     * Lets one rollback() pass after a failed commit. A catch block usually calls it, and its error would hide the
     * commit's.
     */
    private boolean commitFailed;

    /** A session that has not signed on. */
    public ConnectionSession(Supplier<BrokerConnection> connection) {
        this(connection, () -> connection.get().context().callers().current());
    }

    /** The suppliers are asked before each statement, so a container can enlist or swap the connection then. */
    public ConnectionSession(Supplier<BrokerConnection> connection, Supplier<Caller> caller) {
        this.connection = connection;
        this.caller = caller;
    }

    @Override
    final SessionContext context() {
        return connection().context();
    }

    @Override
    final <T> T run(Function<Statements, T> work) {
        BrokerConnection current = connection();
        Transaction open = current.transaction();
        if (open != null) {
            return open.run(Statements.as(caller.get(), work));
        }
        return current.context().transactions().runAlone(Statements.as(caller.get(), work));
    }

    @Override
    final boolean isInTransaction() {
        return connection().transaction() != null;
    }

    @Override
    public void begin() {
        BrokerConnection current = connection();
        Transaction open = current.transaction();
        if (open != null && began != null && open.isRolledBack()) {
            throw new BrokerException(
                    BrokerException.TRANSACTION_STATE,
                    "The broker has rolled the session's transaction back. Call rollback() before beginning another.");
        }
        current.begin();
        commitFailed = false;
        began = current;
    }

    @Override
    public void commit() {
        BrokerConnection current = finishOwn();
        boolean wasOpen = current.transaction() != null;
        try {
            current.commit();
        } catch (RuntimeException | Error e) {
            commitFailed |= wasOpen;
            throw e;
        }
    }

    @Override
    public void rollback() {
        HeapReserve.releaseIfRunOut();
        BrokerConnection current = finishOwn();
        if (commitFailed) {
            commitFailed = false;
        } else {
            current.rollback(RollbackCause.of("The application called rollback()."));
        }
    }

    @Override
    public void close() {
        HeapReserve.releaseIfRunOut();
        BrokerConnection open = began;
        closed = true;
        giveBackBodies();
        began = null;
        if (open != null) {
            open.reset();
        }
    }

    private BrokerConnection finishOwn() {
        BrokerConnection current = connection();
        if (began == null && current.transaction() != null) {
            throw new BrokerException(
                    BrokerException.TRANSACTION_STATE,
                    "The session's transaction belongs to the transaction manager. Finish it there.");
        }
        began = null;
        return current;
    }

    private BrokerConnection connection() {
        if (closed) {
            throw new BrokerException(
                    BrokerException.CLOSED,
                    "The session is closed. Open another, and take up its dialogs with resume(dialog.handle()).");
        }
        return connection.get();
    }
}
