package dev.parley.tsql.session;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.transaction.Transaction;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The waits of one run of an activation procedure. It runs on its script's thread, so it never waits for a message, and
 * is stopped if it would not end by itself.
 */
public final class ProcedureRun implements SessionWaiter {
    /** A procedure with nested loops finds nothing several times on its way out. */
    private static final int MOST_MISSES = 10;

    private static final Duration ENDLESS = ChronoUnit.YEARS.getDuration();

    /** Ends a procedure that has nothing to do. It is no BrokerException, so that no CATCH block sees it. */
    private static final class Idle extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** Ends a procedure that must not run again. No CATCH block sees it either. */
    static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Failure(String reason) {
            super(reason);
        }
    }

    private final ScriptBroker broker;
    private final SessionWaiter host;
    private final int mostReceives;
    private @Nullable ScriptTransaction transactions;
    private @Nullable Transaction lastReceiver;
    private int receives;
    private int misses;

    ProcedureRun(ScriptBroker broker, SessionWaiter host, int mostReceives) {
        this.broker = broker;
        this.host = host;
        this.mostReceives = mostReceives;
    }

    /** Runs the body, in a session that has these transactions and waits through this object. */
    public void execute(ScriptTransaction own, Runnable body) {
        transactions = own;
        own.excuseRollbacks();
        try {
            body.run();
        } catch (Idle e) {
            // What it holds is checked below, as if it had returned.
        }
        requireNoRollback();
        if (lastReceiver != null && lastReceiver.equals(own.current())) {
            throw new Failure("It left the transaction of a RECEIVE open.");
        }
    }

    /** How many of its RECEIVE and GET CONVERSATION GROUP statements have found something. */
    int receives() {
        return receives;
    }

    @Override
    public boolean until(QualifiedName queue, Duration patience, BooleanSupplier attempt) {
        requireNoRollback();
        Transaction open = requireNonNull(transactions).current();
        if (open == null) {
            throw new Failure("It receives outside a transaction, where an error would lose the message.");
        }
        if (receives < mostReceives && !isServed(queue) && host.until(queue, Duration.ZERO, attempt)) {
            lastReceiver = open;
            receives++;
            misses = 0;
            return true;
        }
        // A WAITFOR with no timeout never comes back empty, so the procedure would reuse its last message.
        if (++misses > MOST_MISSES || patience.compareTo(ENDLESS) > 0) {
            throw new Idle();
        }
        return false;
    }

    @Override
    public void pause(Duration length) {
        host.pause(length);
    }

    private boolean isServed(QualifiedName queue) {
        return broker.catalogs()
                .current()
                .queues()
                .find(queue)
                .map(Queue::id)
                .filter(broker.readership()::isServed)
                .isPresent();
    }

    /** Its rollbacks do not count towards poison handling, so nothing else would keep it from trying for ever. */
    private void requireNoRollback() {
        if (lastReceiver != null && lastReceiver.isRolledBack()) {
            throw new Failure("It rolled back a RECEIVE"
                    + requireNonNull(transactions)
                            .lastRollback()
                            .map(RollbackCause::summary)
                            .map(reason -> " (" + reason + ")")
                            .orElse("")
                    + ".");
        }
    }
}
