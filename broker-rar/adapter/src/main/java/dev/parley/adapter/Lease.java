package dev.parley.adapter;

import dev.parley.adapter.outbound.Enlistment;
import dev.parley.engine.transaction.Transaction;
import java.util.concurrent.atomic.AtomicReference;
import javax.security.auth.Subject;
import org.jspecify.annotations.Nullable;

/**
 * The handle that the server's pool gives out. While it is open, its connection serves nobody else. Applications never
 * see it, and it is open only for a moment: see {@link Enlistment}.
 */
public final class Lease implements AutoCloseable {

    private final AtomicReference<@Nullable ParleyManagedConnection> owner = new AtomicReference<>();

    private final @Nullable Subject subject;

    Lease(@Nullable Subject subject) {
        this.subject = subject;
    }

    /** Whom the server signed on when it gave this out. */
    public @Nullable Subject subject() {
        return subject;
    }

    /** Leaves a JTA transaction open. */
    @Override
    public void close() {
        ParleyManagedConnection former = owner.getAndSet(null);
        if (former != null) {
            former.closed(this);
        }
    }

    /** The transaction that the server has put the connection in; null for none, or if it has taken the connection back. */
    public @Nullable Transaction transaction() {
        ParleyManagedConnection current = owner.get();
        return current == null ? null : current.connection().transaction();
    }

    void moveTo(@Nullable ParleyManagedConnection connection) {
        ParleyManagedConnection former = owner.getAndSet(connection);
        if (former != null) {
            former.forget(this);
        }
    }
}
