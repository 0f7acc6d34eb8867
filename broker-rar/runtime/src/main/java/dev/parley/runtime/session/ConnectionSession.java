package dev.parley.runtime.session;

import dev.parley.BrokerException;
import dev.parley.engine.Blame;
import dev.parley.engine.Engine;
import dev.parley.engine.Statements;
import dev.parley.engine.Transaction;
import dev.parley.runtime.xa.BrokerConnection;
import java.util.function.Function;
import java.util.function.Supplier;

/** A session whose statements follow its connection: into an XA branch, a local transaction, or a commit each. */
public class ConnectionSession extends Session {

    private final Supplier<BrokerConnection> connection;
    private volatile boolean closed;

    /** Whether the open local transaction is the application's own, and not a container's. */
    private volatile boolean began;

    /** The supplier is asked before each statement, so a container can enlist or swap the connection then. */
    public ConnectionSession(Supplier<BrokerConnection> connection) {
        this.connection = connection;
    }

    @Override
    final Engine engine() {
        return connection().engine();
    }

    @Override
    final <T> T run(Function<Statements, T> work) {
        BrokerConnection current = connection();
        Transaction open = current.transaction();
        return open != null ? open.run(work) : current.engine().runAlone(work);
    }

    @Override
    public void begin() {
        connection().begin();
        began = true;
    }

    @Override
    public void commit() {
        finishOwn().commit();
    }

    @Override
    public void rollback() {
        finishOwn().rollback(Blame.of("The application called rollback()."));
    }

    @Override
    public void close() {
        boolean open = began && !closed;
        closed = true;
        began = false;
        if (open) {
            connection.get().reset();
        }
    }

    /** Whether {@link #begin()} has been called, and the transaction not yet finished. */
    public final boolean hasOwnTransaction() {
        return began;
    }

    private BrokerConnection finishOwn() {
        BrokerConnection current = connection();
        if (!began && current.transaction() != null) {
            throw new BrokerException(
                    BrokerException.TRANSACTION_STATE,
                    "The session's transaction belongs to the transaction manager. Finish it there.");
        }
        began = false;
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
