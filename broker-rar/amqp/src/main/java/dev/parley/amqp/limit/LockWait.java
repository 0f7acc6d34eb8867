package dev.parley.amqp.limit;

import dev.parley.BrokerException;
import dev.parley.engine.transaction.Statements;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** A connection's wait for a dialog's lock. It blocks the worker, so it must end when the client is lost. Thread-safe. */
public final class LockWait {

    private final Semaphore permits;
    private final int limit;

    private @Nullable Statements waiting;
    private boolean lost;
    private boolean cutShort;

    /** All connections share the permits. */
    public LockWait(Semaphore permits, AmqpLimits limits) {
        this.permits = permits;
        limit = limits.lockWaits();
    }

    /** Ends the wait, and refuses later ones. */
    public synchronized void clientLost() {
        lost = true;
        if (waiting != null) {
            cutShort = true;
            waiting.cancelWaits();
        }
    }

    /** Runs work that blocks until the dialog is free. */
    public void run(UUID dialog, Statements statements, Runnable work) {
        if (!permits.tryAcquire()) {
            throw new BrokerException(
                    BrokerException.LOCK_TIMEOUT,
                    "Dialog %s is locked, and the limit of %d AMQP connections already wait for locks. Send again later, or on the connection that has the dialog's message."
                            .formatted(dialog, limit));
        }
        try {
            setWaiting(statements);
            requireNotCutShort();
            work.run();
        } finally {
            setWaiting(null);
            permits.release();
        }
    }

    /** A later send must not overtake one that has been given up. */
    public synchronized void requireNotCutShort() {
        if (cutShort) {
            throw new BrokerException(
                    BrokerException.TRANSACTION_STATE,
                    "The connection was lost while a send waited for a dialog's lock. Send again on a new connection.");
        }
    }

    private synchronized void setWaiting(@Nullable Statements statements) {
        waiting = statements;
        cutShort |= lost && statements != null;
    }
}
