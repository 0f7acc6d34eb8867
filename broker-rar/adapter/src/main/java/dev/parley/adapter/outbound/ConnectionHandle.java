package dev.parley.adapter.outbound;

import dev.parley.engine.transaction.Transaction;
import javax.security.auth.Subject;
import org.jspecify.annotations.Nullable;

/** The handle that the server's pool gives out for one of its connections. */
public interface ConnectionHandle extends AutoCloseable {

    /** Whom the server signed on when it gave this handle out; null for nobody. */
    @Nullable
    Subject subject();

    /** The transaction in which the server has enlisted the connection; null for none, or if the handle is no longer open. */
    @Nullable
    Transaction transaction();

    /** Gives the connection back to the pool. A JTA transaction stays open. */
    @Override
    void close();
}
