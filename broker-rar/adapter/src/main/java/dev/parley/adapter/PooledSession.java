package dev.parley.adapter;

import dev.parley.engine.Caller;
import dev.parley.runtime.session.ConnectionSession;
import jakarta.resource.spi.ConnectionEvent;
import java.util.function.Supplier;

/** A session in a server. It takes a pooled connection at its first statement. */
final class PooledSession extends ConnectionSession {

    private final Enlistment enlistment;

    PooledSession(Enlistment enlistment, Supplier<Caller> caller) {
        super(enlistment, caller);
        this.enlistment = enlistment;
    }

    @Override
    protected void allowOwnCommit() {
        enlistment.allowOwnCommit();
    }

    @Override
    public void begin() {
        super.begin();
        enlistment.pin(true);
        enlistment.announce(ConnectionEvent.LOCAL_TRANSACTION_STARTED);
    }

    @Override
    public void commit() {
        finish(super::commit, ConnectionEvent.LOCAL_TRANSACTION_COMMITTED);
    }

    @Override
    public void rollback() {
        finish(super::rollback, ConnectionEvent.LOCAL_TRANSACTION_ROLLEDBACK);
    }

    @Override
    public void close() {
        boolean open = hasOwnTransaction();
        try {
            super.close();
            if (open) {
                enlistment.announce(ConnectionEvent.LOCAL_TRANSACTION_ROLLEDBACK);
            }
        } finally {
            enlistment.release();
        }
    }

    private void finish(Runnable ending, int event) {
        boolean open = hasOwnTransaction();
        int outcome = ConnectionEvent.LOCAL_TRANSACTION_ROLLEDBACK;
        try {
            ending.run();
            outcome = event;
        } finally {
            if (open && !hasOwnTransaction()) {
                enlistment.pin(false);
                enlistment.announce(outcome);
            }
        }
    }
}
