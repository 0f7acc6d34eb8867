package dev.parley.adapter;

import dev.parley.adapter.outbound.ConnectionHandle;
import dev.parley.adapter.outbound.Enlistment;
import dev.parley.engine.transaction.Transaction;
import java.util.concurrent.atomic.AtomicReference;
import javax.security.auth.Subject;
import org.jspecify.annotations.Nullable;

/**
 * The connection handle that {@code ra.xml} names. Applications never see one, and it is open only for a moment: see
 * {@link Enlistment}.
 *
 * <p>The class is not final, since TomEE hands out a subclass that passes the public methods on.
 */
public class Lease implements ConnectionHandle {

    private final AtomicReference<@Nullable ParleyManagedConnection> owner = new AtomicReference<>();

    private final @Nullable Subject subject;

    Lease(@Nullable Subject subject) {
        this.subject = subject;
    }

    @Override
    public @Nullable Subject subject() {
        return subject;
    }

    @Override
    public void close() {
        ParleyManagedConnection former = owner.getAndSet(null);
        if (former != null) {
            former.closed(this);
        }
    }

    @Override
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
