package dev.parley.amqp.client;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.amqp.limit.ByteBudget;
import dev.parley.amqp.limit.LockWait;
import dev.parley.amqp.message.SectionCodec;
import dev.parley.engine.monitor.ClientMonitor;
import dev.parley.engine.security.Caller;
import dev.parley.jms.routing.SubscriptionRegistry;
import jakarta.jms.JMSException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.Outcome;
import org.apache.qpid.proton.amqp.messaging.Target;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;
import org.jspecify.annotations.Nullable;

/** One signed-on connection, as the broker sees it. Only its {@link ClientWorker} calls it. */
public final class Client {
    /** The container id that Qpid JMS makes up for a connection with no client id. No other can have it. */
    private static final Pattern GENERATED_ID =
            Pattern.compile("ID:\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}:\\d+");

    private final ClientContext context;
    private final Consumers consumers;
    private final Nodes nodes;
    private final Sends sends;
    private final LocalTransactions transactions;
    private SubscriptionRegistry.@Nullable Registration clientId;

    public Client(
            SharedResources shared,
            ClientNames names,
            Supplier<Caller> caller,
            ByteBudget.Account backlog,
            Runnable wake,
            LockWait lockWait,
            ClientMonitor monitor) {
        context = new ClientContext(
                names,
                caller,
                shared.broker(),
                shared.broker().routingFor(caller, shared.options()),
                new SectionCodec(),
                shared.limits(),
                backlog,
                wake,
                shared.competitors(),
                monitor);
        consumers = new Consumers(context);
        nodes = new Nodes(context, shared.slots());
        Commits commits = new Commits(context, consumers, lockWait);
        sends = new Sends(commits, shared.uncommitted());
        transactions = new LocalTransactions(context, commits, shared.uncommitted());
    }

    /** Makes this the only connection with its container id, on any node and in JMS too. */
    public void reserveContainerId() throws JMSException {
        if (!GENERATED_ID.matcher(context.names().containerId()).matches()) {
            clientId =
                    context.routing().subscriptions().clientId(context.names().containerId());
        }
    }

    public Attachment<Producer> attach(Target target) throws JMSException {
        sends.flush();
        return nodes.attach(target);
    }

    public Attachment<Feed> attach(SourceRequest request, Outlet outlet) throws JMSException {
        sends.flush();
        consumers.commitOutcomes();
        Attachment<Feed> attached = nodes.attach(request, outlet);
        consumers.add(attached.end());
        return attached;
    }

    public void send(Producer link, Transfer transfer) {
        Binary transaction = transfer.transaction();
        if (transaction == null) {
            sends.add(link, transfer);
        } else {
            transfer.answer().accept(transactions.send(transaction, link, transfer.message()));
        }
    }

    /** For a message in this transaction that could not be read to its end. */
    public void refuseTransaction(Binary id, String why) {
        transactions.refuse(id, new JMSException(why));
    }

    /** {@code coordinator} stands for the link that the message came on. */
    public void control(Object coordinator, Transfer transfer) {
        sends.flush();
        transfer.answer().accept(transactions.control(coordinator, transfer.message()));
    }

    /** Only acceptance can be part of a transaction. Any other outcome takes effect whatever becomes of that. */
    public void outcome(Feed feed, long tag, Outcome outcome, @Nullable Binary transaction, boolean settled) {
        boolean enlists = transaction != null && outcome instanceof Accepted && feed instanceof ConsumerFeed;
        if (!consumers.isOpen(feed)) {
            if (enlists) {
                refuseTransaction(
                        requireNonNull(transaction),
                        "A message was accepted on a link that the broker had closed. Attach again, and repeat the transaction.");
            }
        } else if (enlists) {
            consumers.guard(
                    feed, () -> transactions.accept(requireNonNull(transaction), (ConsumerFeed) feed, tag, settled));
        } else {
            consumers.guard(feed, () -> feed.outcome(tag, outcome, settled));
        }
    }

    public void detach(Feed feed, Departure how) {
        sends.flush();
        consumers.close(feed, how);
    }

    /** Its messages that wait for room in a queue go on waiting, for as long as the connection is open. */
    public void detachProducer() {
        sends.flush();
    }

    public void detachCoordinator(Object coordinator, Departure how) {
        transactions.abandon(link -> link == coordinator, how);
    }

    /** Frees the messages of a client whose outcomes cannot be heard. Its sends go on waiting. */
    public void giveUpReceiving() {
        if (!consumers.enlisted().isEmpty()) {
            transactions.abandon(link -> true, Departure.DISMISSED);
        }
        consumers.dismissAll(new BrokerException(
                BrokerException.QUEUE_FULL,
                "The connection's sends have waited for room for the whole 'amqpIdleTimeout', and its outcomes cannot be read meanwhile."
                        + " Its unsettled messages go back to their queues. Receive on another connection."));
    }

    /** Does what is due, and returns the nanoseconds until more is; {@link Long#MAX_VALUE} for never. */
    long work() {
        return Math.min(sends.flush(), consumers.work());
    }

    /** Frees all that the client holds, even if a step fails. Returns what it must be told of its last sends. */
    Optional<ErrorCondition> close(Departure how) {
        Optional<ErrorCondition> refusal;
        List<Feed> inTransactions = consumers.enlisted();
        try {
            sends.flush();
        } finally {
            refusal = sends.giveUp(context.names());
            transactions.abandon(link -> true, how);
            // The rollback has been counted against the messages that the client was working on.
            consumers
                    .all()
                    .forEach(feed -> consumers.close(
                            feed, how == Departure.LOST && inTransactions.contains(feed) ? Departure.DISMISSED : how));
            nodes.close();
            Optional.ofNullable(clientId).ifPresent(SubscriptionRegistry.Registration::close);
        }
        return refusal;
    }
}
