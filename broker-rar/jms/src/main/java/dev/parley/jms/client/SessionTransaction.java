package dev.parley.jms.client;

import dev.parley.BrokerException;
import dev.parley.engine.node.BodyBudget;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.security.Caller;
import dev.parley.engine.transaction.Statements;
import dev.parley.engine.transaction.Transaction;
import dev.parley.engine.transaction.Transactions;
import dev.parley.jms.destination.DestinationAddress;
import dev.parley.jms.routing.PreparedSend;
import dev.parley.jms.support.JmsErrors;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import jakarta.jms.TransactionRolledBackException;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts each of a session's statements into the right transaction: the JTA transaction if there is one, else the one
 * that the session holds until it commits or acknowledges, else one of its own. Thread-safe.
 */
final class SessionTransaction {
    private final Transactions transactions;
    private final Supplier<Caller> caller;
    private final ConnectionSupplier connection;
    private final int mode;

    /** Null unless something is uncommitted or unacknowledged, so that an idle session keeps no database connection. */
    private @Nullable Transaction held;

    /** Whether the next commit must fail, as work that the application had done for it was rolled back. */
    private boolean mustRollBack;

    /** For the large bodies that the session received last. */
    private volatile BodyBudget.@Nullable Share share;

    SessionTransaction(Transactions transactions, Supplier<Caller> caller, ConnectionSupplier connection, int mode) {
        this.caller = caller;
        this.transactions = transactions;
        this.connection = connection;
        this.mode = mode;
    }

    boolean isGlobal() {
        return global() != null;
    }

    boolean acknowledgesItself() {
        return mode == Session.AUTO_ACKNOWLEDGE || mode == Session.DUPS_OK_ACKNOWLEDGE;
    }

    synchronized @Nullable Transaction held() {
        return held;
    }

    /** A message for a listener stays uncommitted in every mode, until the listener has returned. */
    Optional<Message> receive(Function<Statements, Optional<Message>> attempt, boolean forListener) {
        Function<Statements, Optional<Message>> take = Statements.as(caller.get(), attempt);
        Transaction global = global();
        giveBackBodies();
        Optional<Message> message;
        if (global != null) {
            message = global.run(take);
        } else {
            message = acknowledgesItself() && !forListener
                    ? transactions.runAlone(take)
                    : hold(take, Optional::isPresent);
        }
        share = transactions.bodies().lastShare();
        return message;
    }

    BodyBudget.Use keepBodiesForListener() {
        return transactions.bodies().keepForListener();
    }

    /**
     * Rolls back a listener's transaction for which the heap has run out, whatever the session's mode. Its next commit
     * would otherwise consume a message that the listener could not handle.
     *
     * @param hadEarlierWork whether the transaction was open before this delivery
     */
    synchronized void ranOutOfMemory(Throwable failure, boolean hadEarlierWork) {

        boolean earlierLost = mustRollBack || (hadEarlierWork && held != null && mode == Session.SESSION_TRANSACTED);
        try {
            rollback(RollbackCause.of(failure));
        } finally {
            mustRollBack = earlierLost;
        }
    }

    Optional<UUID> send(PreparedSend send, DestinationAddress address) {
        Function<Statements, Optional<UUID>> sending = Statements.as(caller.get(), send::run);
        Transaction global = global();
        if (global != null) {
            return global.run(sending);
        }
        if (mode == Session.SESSION_TRANSACTED) {
            return hold(sending, unused -> true);
        }
        if (address.kind() == DestinationAddress.Kind.DIALOG) {
            for (Transaction receiving : Arrays.asList(held(), ListenerScope.current())) {
                if (receiving != null
                        && receiving.holdsGroups()
                        && receiving.run(statements -> statements.holds(address.handle()))) {
                    return receiving.run(sending);
                }
            }
        }
        return transactions.runAlone(sending);
    }

    synchronized void commit() throws JMSException {
        if (mustRollBack) {
            String reason = "The JVM ran out of memory during this transaction, so all of it was rolled back.";
            rollback(RollbackCause.excused(reason));
            throw new TransactionRolledBackException(reason + " Its messages are delivered again.");
        }
        Transaction ending = held;
        held = null;
        try {
            if (ending != null) {
                ending.commit();
            }
        } catch (BrokerException e) {
            throw e.errorNumber() == BrokerException.OUTCOME_UNKNOWN
                    ? JmsErrors.translate(e)
                    : JmsErrors.causedBy(
                            e, new TransactionRolledBackException(e.getMessage(), String.valueOf(e.errorNumber())));
        }
    }

    synchronized void rollback(RollbackCause why) {
        mustRollBack = false;
        Transaction ending = held;
        held = null;
        try {
            if (ending != null) {
                ending.rollback(why);
            }
        } catch (OutOfMemoryError e) {
            // It may still have its locks, so the session's next call finishes the rollback.
            held = ending;
            throw e;
        }
    }

    void close() {
        giveBackBodies();
        rollback(RollbackCause.of("The JMS session was closed before it committed or acknowledged."));
    }

    private void giveBackBodies() {
        BodyBudget.Share last = share;
        if (last != null) {
            last.giveBack();
        }
    }

    private @Nullable Transaction global() {
        return connection.get().transaction();
    }

    private synchronized <T> T hold(Function<Statements, T> work, Predicate<T> keepOpen) {
        if (held != null) {
            return held.run(work);
        }
        Transaction begun = transactions.begin();
        try {
            T result = begun.run(work);
            if (keepOpen.test(result)) {
                held = begun;
            } else {
                begun.commit();
            }
            return result;
        } catch (RuntimeException | Error e) {
            begun.rollback(RollbackCause.excused(e.toString()));
            throw e;
        }
    }
}
