package dev.parley.runtime.activation;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.engine.message.Received;
import dev.parley.engine.monitor.QueueMonitors;
import dev.parley.engine.node.BodyBudget;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.engine.security.Caller;
import dev.parley.engine.trace.TraceSpan;
import dev.parley.engine.trace.TracedDestination;
import dev.parley.engine.trace.TracedMessage;
import dev.parley.engine.trace.Tracing;
import dev.parley.engine.transaction.Transaction;
import dev.parley.runtime.session.BrokerConnection;
import dev.parley.runtime.session.GroupDelivery;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Delivers one conversation group after another to a listener, each in its own transaction, until none is left. */
final class QueueReader implements Runnable {

    /**
     * After this many deliveries a new reader takes over, so that a busy listener does not keep a thread of a shared
     * pool.
     */
    private static final int DELIVERIES_PER_READER = 500;

    private static final RollbackCause STOPPED = RollbackCause.excused("The listener was stopped during the delivery.");

    private final Activation activation;
    private final ReceiveSource source;
    private final ListenerPool pool;

    private volatile @Nullable Thread thread;
    private volatile @Nullable Transaction transaction;
    private boolean interrupted;

    /** The span of the delivery in progress. It covers the commit too. */
    private TraceSpan span = TraceSpan.NONE;

    QueueReader(Activation activation, ReceiveSource source, ListenerPool pool) {
        this.activation = activation;
        this.source = source;
        this.pool = pool;
    }

    @Override
    public void run() {
        thread = Thread.currentThread();
        try {
            if (!activation.isStopping()) {
                pool.lend(entry -> {
                    Caller user = userOf(entry.connection());
                    try (QueueMonitors.Registration shown = activation.registerReader(user)) {
                        read(entry.connection(), entry.endpoint(), user);
                    }
                });
            }
        } catch (Throwable e) {
            activation.failedBeforeDelivery(e);
        } finally {
            activation.bodies().leaveLine();
            leaveThread();
            activation.ended(this);
        }
    }

    ReceiveSource source() {
        return source;
    }

    boolean isCurrent() {
        return thread == Thread.currentThread();
    }

    void abort() {
        Transaction running = transaction;
        if (running != null) {
            running.abandon(new BrokerException(BrokerException.CLOSED, STOPPED.reason()));
        }
        synchronized (this) {
            Thread own = thread;
            if (own != null) {
                interrupted = true;
                own.interrupt();
            }
        }
    }

    // The thread goes back to a pool, so the interrupt that abort() set is cleared.
    private synchronized void leaveThread() {
        thread = null;
        if (interrupted) {
            Thread.interrupted();
        }
    }

    private @Nullable Caller userOf(BrokerConnection connection) {
        return connection.context().callers().ofListener(source);
    }

    private void read(BrokerConnection connection, ListenerEndpoint endpoint, @Nullable Caller user) throws Exception {
        // An interrupted reader ends, since the interrupt would fail the next deliveries and be counted against their
        // messages.
        int count = 0;
        while (count < DELIVERIES_PER_READER && !Thread.currentThread().isInterrupted()) {
            OptionalLong signals = activation.startSearch(this);
            // The reader also ends if the queue's EXECUTE AS user has changed. A new reader then takes over.
            if (signals.isEmpty()
                    || !Objects.equals(user, userOf(connection))
                    || !(deliverNext(connection, endpoint, user)
                            || activation.foundNothing(this, signals.getAsLong()))) {
                return;
            }
            // The reader waits for memory here, where it has no transaction, lock or connection.
            if (!activation.bodies().awaitTurnIfRefused()) {
                count++;
            }
        }
    }

    /** Runs one delivery, and returns whether there was a group. Throws only for a failure outside the listener. */
    private boolean deliverNext(BrokerConnection connection, ListenerEndpoint endpoint, @Nullable Caller user)
            throws Exception {
        endpoint.before();
        Transaction current;
        List<Received> received;
        try {
            if (!endpoint.isTransacted()) {
                connection.begin();
            }
            current = requireNonNull(connection.transaction(), "The container did not enlist Parley's XAResource.");
            transaction = current;
            received = current.deliver(source);
        } catch (RuntimeException | Error e) {
            complete(connection, endpoint, RollbackCause.excused(e.toString()));
            throw e;
        }
        boolean found = current.holdsGroups();
        RollbackCause failure = null;
        try (BodyBudget.Use bodies = activation.bodies().keepForListener()) {
            failure = received.isEmpty()
                    ? null
                    : call(endpoint, () -> {
                        startSpan(connection.context().transactions().tracing(), received);
                        return new GroupDelivery(connection.context(), current, received, user);
                    });
            failure = complete(connection, endpoint, failure);
        } finally {
            endSpan(failure, current.isRolledBack());
        }
        Throwable exception = failure == null ? null : failure.exception();
        if (exception != null && (received.isEmpty() || exception instanceof ListenerEndpoint.UnavailableException)) {
            activation.failedBeforeDelivery(exception);
        } else if (!received.isEmpty()) {
            activation.delivered(current.isRolledBack());
        }
        return found;
    }

    private void startSpan(Tracing tracing, List<Received> received) {
        if (tracing.isOn()) {
            span = tracing.process(
                    TracedDestination.of(received.get(0), source, activation.catalog()), TracedMessage.of(received));
        }
    }

    private void endSpan(@Nullable RollbackCause failure, boolean rolledBack) {
        TraceSpan ending = span;
        if (ending != TraceSpan.NONE) {
            span = TraceSpan.NONE;
            try (ending) {
                if (failure != null && failure.exception() != null) {
                    ending.fail(failure.exception());
                } else if (rolledBack) {
                    ending.fail("rollback");
                }
            }
        }
    }

    private @Nullable RollbackCause call(ListenerEndpoint endpoint, Supplier<GroupDelivery> delivery) {
        try {
            activation.found(this);
            delivery.get().handTo(endpoint::onDelivery);
            return null;
        } catch (Throwable e) {
            return causeOf(e);
        }
    }

    /** Ends the transaction, whatever has happened. Returns the first failure. */
    private @Nullable RollbackCause complete(
            BrokerConnection connection, ListenerEndpoint endpoint, @Nullable RollbackCause earlier) {
        RollbackCause failure = earlier;
        try {
            endpoint.after(failure != null);
        } catch (Throwable e) {
            failure = failure != null ? failure : causeOf(e);
        }
        try {
            if (!endpoint.isTransacted() && failure == null) {
                connection.commit();
            }
        } catch (RuntimeException e) {
            failure = causeOf(e);
        } finally {
            connection.reset();

            Transaction ended = transaction;
            transaction = null;
            if (ended != null) {
                ended.delivered(activation.isStopping() ? STOPPED : failure);
            }
        }
        return failure;
    }

    private static RollbackCause causeOf(Throwable exception) {
        return new RollbackCause(
                exception.toString(), exception, !(exception instanceof ListenerEndpoint.UnavailableException));
    }
}
