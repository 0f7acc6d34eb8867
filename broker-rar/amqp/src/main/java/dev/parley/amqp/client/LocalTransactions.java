package dev.parley.amqp.client;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.parley.BrokerException;
import dev.parley.amqp.limit.AmqpLimits;
import dev.parley.amqp.limit.ByteBudget;
import dev.parley.engine.poison.RollbackCause;
import jakarta.jms.JMSException;
import jakarta.jms.ResourceAllocationException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.Rejected;
import org.apache.qpid.proton.amqp.messaging.Released;
import org.apache.qpid.proton.amqp.transaction.Declare;
import org.apache.qpid.proton.amqp.transaction.Declared;
import org.apache.qpid.proton.amqp.transaction.Discharge;
import org.apache.qpid.proton.amqp.transaction.TransactionErrors;
import org.apache.qpid.proton.amqp.transaction.TransactionalState;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.apache.qpid.proton.amqp.transport.DeliveryState;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;
import org.jspecify.annotations.Nullable;

/** A connection's AMQP transactions. Their sends wait here, and run at the commit in the transaction that has their receives. */
final class LocalTransactions {
    private static final RollbackCause ROLLED_BACK =
            RollbackCause.of("The AMQP client has rolled its transaction back.");
    private static final RollbackCause ABANDONED = RollbackCause.of("The AMQP client has left before it committed.");

    /** About what a message takes in the heap beside its own bytes. */
    private static final int BYTES_PER_MESSAGE = 2 << 10;

    private record Enlisted(ConsumerFeed consumer, long tag) {}

    private static final class Open {
        final Object coordinator;
        final List<Producer.Send> sends = new ArrayList<>();
        final List<ConsumerFeed> consumers = new ArrayList<>();

        /** The accepted deliveries that the client has not settled. */
        final List<Enlisted> toSettle = new ArrayList<>();

        long bytes;

        /** Why it cannot commit. A client need not wait for its sends, so it may hear of a refusal only then. */
        @Nullable
        Exception refusal;

        Open(Object coordinator) {
            this.coordinator = coordinator;
        }
    }

    private final ClientContext context;
    private final Commits commits;
    private final ByteBudget budget;
    private final ByteBudget.Account memory;
    private final Map<Binary, Open> open = new LinkedHashMap<>();
    private long lastId;

    LocalTransactions(ClientContext context, Commits commits, ByteBudget budget) {
        this.context = context;
        this.commits = commits;
        this.budget = budget;
        memory = budget.new Account(() -> {});
    }

    /** Answers a message to the coordinator. */
    DeliveryState control(Object coordinator, byte[] message) {
        try {
            Object request = context.codec().valueOf(message);
            if (request instanceof Discharge discharge) {
                return discharge(discharge.getTxnId(), Boolean.TRUE.equals(discharge.getFail()));
            }
            return request instanceof Declare declare && declare.getGlobalId() == null
                    ? declare(coordinator)
                    : Conditions.rejected(Conditions.of(
                            AmqpError.NOT_IMPLEMENTED,
                            "The coordinator only declares and discharges local transactions."));
        } catch (JMSException e) {
            return Conditions.rejected(Conditions.of(e));
        }
    }

    DeliveryState send(Binary id, Producer link, byte[] message) {
        Open transaction = open.get(id);
        if (transaction == null) {
            return unknown();
        }
        TransactionalState state = new TransactionalState();
        state.setTxnId(id);
        state.setOutcome(Accepted.getInstance());
        try {
            reserve(transaction, message.length + BYTES_PER_MESSAGE);
            transaction.sends.add(link.prepare(message));
        } catch (JMSException | BrokerException e) {
            refuse(id, e);
            state.setOutcome(Conditions.rejected(Conditions.of(e)));
        }
        return state;
    }

    /** Throws if the consumer cannot go on. */
    void accept(Binary id, ConsumerFeed consumer, long tag, boolean settled) {
        Open transaction = open.get(id);
        try {
            if (transaction == null) {
                throw new BrokerException(
                        BrokerException.TRANSACTION_STATE,
                        "A message was accepted in a transaction that is not open. It stays in its queue. Declare one first.");
            }
            enlist(transaction, consumer);
            if (!settled) {
                transaction.toSettle.add(new Enlisted(consumer, tag));
            }
            if (!consumer.acceptInTransaction(tag)) {
                refuse(
                        id,
                        new JMSException(
                                "A message has left its queue since it was delivered, as when it expires or its dialog is ended. Repeat the transaction."));
            }
        } catch (BrokerException e) {
            refuse(id, e);
            throw e;
        }
    }

    /** Keeps a transaction from committing. */
    void refuse(Binary id, Exception why) {
        Open transaction = open.get(id);
        if (transaction != null && transaction.refusal == null) {
            transaction.refusal = why;
        }
    }

    /** Rolls back the transactions that were declared on the coordinator's links that pass a test. */
    void abandon(Predicate<Object> coordinator, Departure how) {
        for (Binary id : List.copyOf(open.keySet())) {
            if (coordinator.test(requireNonNull(open.get(id)).coordinator)) {
                rollback(requireNonNull(remove(id)), how == Departure.DISMISSED ? ABANDONED.asExcused() : ABANDONED);
            }
        }
    }

    private DeliveryState declare(Object coordinator) {
        if (open.size() >= AmqpLimits.ENDPOINTS_PER_CONNECTION) {
            return Conditions.rejected(Conditions.of(
                    AmqpError.RESOURCE_LIMIT_EXCEEDED,
                    "The connection has its limit of " + open.size()
                            + " open transactions. Commit or roll back some."));
        }
        Declared declared = new Declared();
        declared.setTxnId(
                new Binary(ByteBuffer.allocate(Long.BYTES).putLong(++lastId).array()));
        open.put(declared.getTxnId(), new Open(coordinator));
        context.monitor().transactions(open.size());
        return declared;
    }

    private DeliveryState discharge(Binary id, boolean fail) {
        Open transaction = remove(id);
        if (transaction == null) {
            return unknown();
        }
        Exception refusal = transaction.refusal;
        if (fail || refusal != null) {
            rollback(transaction, refusal == null ? ROLLED_BACK : RollbackCause.of(refusal));
            return fail || refusal == null ? Accepted.getInstance() : rolledBack(refusal);
        }
        Set<UUID> dialogs = transaction.sends.stream()
                .flatMap(send -> send.dialog().stream())
                .collect(toSet());
        try {
            commits.commitOutcomesOn(dialogs);
            commits.commit(
                    transaction.consumers,
                    dialogs,
                    statements ->
                            transaction.sends.forEach(send -> send.prepared().run(statements)));
        } catch (BrokerException e) {
            // Neither outcome would be true, so the connection is closed with the transaction in doubt.
            if (e.errorNumber() == BrokerException.OUTCOME_UNKNOWN) {
                throw e;
            }
            settle(transaction, Released.getInstance());
            return rolledBack(e);
        }
        settle(transaction, Accepted.getInstance());
        return Accepted.getInstance();
    }

    private static void enlist(Open transaction, ConsumerFeed consumer) {
        if (transaction.consumers.contains(consumer)) {
            return;
        }
        if (consumer.isEnlisted()) {
            throw new BrokerException(
                    BrokerException.TRANSACTION_STATE,
                    "The link has messages in another open transaction, and can be in only one at a time. Use a link for each.");
        }
        consumer.enlist();
        transaction.consumers.add(consumer);
    }

    private void reserve(Open transaction, long bytes) throws ResourceAllocationException {
        if (transaction.bytes + bytes > budget.shared() || !memory.tryAdd(bytes)) {
            throw new ResourceAllocationException(
                    "The open AMQP transactions hold their limit of %d bytes. Commit more often, or give the broker a larger heap."
                            .formatted(budget.shared()));
        }
        transaction.bytes += bytes;
    }

    private @Nullable Open remove(Binary id) {
        Open transaction = open.remove(id);
        context.monitor().transactions(open.size());
        if (transaction != null) {
            memory.add(-transaction.bytes);
        }
        return transaction;
    }

    private void rollback(Open transaction, RollbackCause cause) {
        commits.rollback(transaction.consumers, cause);
        settle(transaction, Released.getInstance());
    }

    private static void settle(Open transaction, DeliveryState state) {
        transaction.toSettle.forEach(delivery -> delivery.consumer().outlet.settle(delivery.tag(), state));
    }

    /** It has the cause's own condition. Qpid JMS would report amqp:transaction:rollback as a transaction in doubt. */
    private static Rejected rolledBack(Exception why) {
        ErrorCondition cause = Conditions.of(why);
        cause.setDescription("The transaction is rolled back. " + cause.getDescription());
        return Conditions.rejected(cause);
    }

    private static Rejected unknown() {
        return Conditions.rejected(Conditions.of(
                TransactionErrors.UNKNOWN_ID,
                "The connection has no open transaction with that id. Declare one first."));
    }
}
