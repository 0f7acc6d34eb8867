package dev.parley.jms.client;

import dev.parley.BrokerException;
import dev.parley.engine.poison.HeapReserve;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.selector.Selector;
import dev.parley.jms.destination.DestinationAddress;
import dev.parley.jms.destination.Destinations;
import dev.parley.jms.destination.Temporary;
import dev.parley.jms.message.AllowedClasses;
import dev.parley.jms.message.ReceiveContext;
import dev.parley.jms.routing.MessageSource;
import dev.parley.jms.routing.Subscription;
import dev.parley.jms.selector.JmsSelectors;
import dev.parley.jms.support.JmsErrors;
import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.QueueSender;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.Topic;
import jakarta.jms.TopicPublisher;
import jakarta.jms.TransactionInProgressException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A session. Inside a JTA transaction its acknowledgement mode is ignored. */
public class JmsSession extends SessionConsumers {
    private final JmsConnection connection;
    private final MessagingDomain domain;
    private final int mode;
    private final SessionTransaction transaction;
    private final ReceiveContext receiveContext;
    private final Set<JmsConsumer> consumers = ConcurrentHashMap.newKeySet();
    private final ListenerDispatcher dispatcher;
    private final CompletionNotifier completions = new CompletionNotifier();
    /** Deliveries have stopped, but a listener that is still running can use the session. */
    private volatile boolean closing;

    private final AtomicBoolean closed = new AtomicBoolean();

    JmsSession(JmsConnection connection, MessagingDomain domain, ConnectionSupplier brokerConnection, int mode) {
        this.connection = connection;
        this.domain = domain;
        this.mode = mode;
        transaction =
                new SessionTransaction(connection.broker().transactions(), connection.caller(), brokerConnection, mode);
        receiveContext = new ReceiveContext(
                new AllowedClasses(
                        connection.config().options().allowedClasses(),
                        null,
                        connection.broker().host()),
                this::acknowledge,
                connection.broker().destinations().ownedBy(connection.temporaries()));
        dispatcher = new ListenerDispatcher(connection, transaction);
    }

    @Override
    public boolean getTransacted() throws JMSException {
        return getAcknowledgeMode() == SESSION_TRANSACTED;
    }

    @Override
    public int getAcknowledgeMode() throws JMSException {
        requireOpen();
        return mode;
    }

    @Override
    public final void commit() throws JMSException {
        requireLocalTransaction("commit");
        transaction.commit();
    }

    @Override
    public final void rollback() throws JMSException {
        HeapReserve.releaseIfRunOut();
        requireLocalTransaction("rollback");
        undo("The application rolled its JMS session back.");
    }

    @Override
    public final void recover() throws JMSException {
        if (getTransacted() || isGlobal()) {
            throw new IllegalStateException(
                    "The session is in a transaction, so it cannot recover. Roll the transaction back instead.");
        }
        undo("The application called recover() on its JMS session.");
    }

    /** In CLIENT_ACKNOWLEDGE mode, acknowledges every message that the session has delivered. */
    public final void acknowledge() throws JMSException {
        requireOpen();
        if (mode == CLIENT_ACKNOWLEDGE) {
            if (transaction.held() != null && isGlobal()) {
                throw new TransactionInProgressException(
                        "The session has unacknowledged messages from before the thread's JTA transaction, and cannot"
                                + " acknowledge them in it. Acknowledge them after it has ended.");
            }
            transaction.commit();
        }
    }

    @Override
    public final void close() throws JMSException {
        HeapReserve.releaseIfRunOut();
        requireOutsideCallbacks("close");
        stopPermanently();
        awaitDeliveries();
        completions.awaitAll("close");
        if (closed.compareAndSet(false, true)) {
            try {
                transaction.close();
            } catch (BrokerException e) {
                throw JmsErrors.translate(e);
            } finally {
                consumers.forEach(JmsConsumer::close);
                connection.forget(this);
            }
        }
    }

    @Override
    public final JmsProducer createProducer(@Nullable Destination destination) throws JMSException {
        requireOpen();
        return JmsErrors.checked(() -> {
            if (destination != null) {
                connection.sends().check(DestinationAddress.of(destination));
            }
            return new JmsProducer(this, destination);
        });
    }

    @Override
    public final QueueSender createSender(@Nullable Queue queue) throws JMSException {
        return createProducer(queue);
    }

    @Override
    public final TopicPublisher createPublisher(@Nullable Topic topic) throws JMSException {
        return createProducer(topic);
    }

    @Override
    public final Queue createQueue(String name) throws JMSException {
        require(MessagingDomain.QUEUES);
        return receiveContext.destinations().queue(Destinations.requireName(name));
    }

    @Override
    public final Topic createTopic(String name) throws JMSException {
        require(MessagingDomain.TOPICS);
        return receiveContext.destinations().topic(Destinations.requireName(name));
    }

    @Override
    public final TemporaryQueue createTemporaryQueue() throws JMSException {
        require(MessagingDomain.QUEUES);
        return connection.temporaries().add(Temporary.newQueue(connection.temporaries()));
    }

    @Override
    public final TemporaryTopic createTemporaryTopic() throws JMSException {
        require(MessagingDomain.TOPICS);
        return connection.temporaries().add(Temporary.newTopic(connection.temporaries()));
    }

    @Override
    public final QueueBrowser createBrowser(Queue queue) throws JMSException {
        return createBrowser(queue, null);
    }

    @Override
    public final QueueBrowser createBrowser(Queue queue, @Nullable String selector) throws JMSException {
        require(MessagingDomain.QUEUES);
        DestinationAddress address = DestinationAddress.of(queue);
        Selector parsed = JmsSelectors.parse(selector);
        ReceiveContext browsing = new ReceiveContext(receiveContext.classes(), () -> {}, receiveContext.destinations());
        return new JmsBrowser(
                this,
                queue,
                parsed,
                JmsErrors.checked(() -> connection.sources().browse(address, parsed, browsing)));
    }

    /** Refuses a call from a listener that would wait for that same listener to return. */
    public final void requireOutsideCallbacks(String call) throws IllegalStateException {
        requireOutsideListener(call);
        completions.requireOtherThread(call);
    }

    final void requireOutsideListener(String call) throws IllegalStateException {
        if (dispatcher.isCurrentThread()) {
            throw new IllegalStateException("A MessageListener cannot call " + call
                    + " on its own session, context or connection. Do it from another thread.");
        }
    }

    @Override
    final JmsConsumer consume(Destination destination, @Nullable String selector, Subscription subscription)
            throws JMSException {
        requireOpen();
        DestinationAddress address = DestinationAddress.of(destination);
        Selector parsed = JmsSelectors.parse(selector);
        if (address.isTemporary()) {
            connection.temporaries().requireOwn(address.name());
        }
        MessageSource source = JmsErrors.checked(() -> connection.sources().open(address, parsed, subscription));
        JmsConsumer consumer = new JmsConsumer(this, destination, parsed, subscription.excluded() != null, source);
        connection.temporaries().consumerOpened(address);
        consumers.add(consumer);
        if (closed.get()) {
            // Another thread has closed the session meanwhile, and may not have seen this consumer.
            consumer.close();
        }
        return consumer;
    }

    @Override
    final JmsConnection connection() {
        return connection;
    }

    final SessionTransaction transaction() {
        return transaction;
    }

    final ReceiveContext receiveContext() {
        return receiveContext;
    }

    final ListenerDispatcher dispatcher() {
        return dispatcher;
    }

    final CompletionNotifier completions() {
        return completions;
    }

    final boolean isClosing() {
        return closing;
    }

    final void forget(JmsConsumer consumer) {
        if (consumers.remove(consumer)) {
            connection.temporaries().consumerClosed(consumer.source().address());
        }
        dispatcher.refresh(consumer);
    }

    final void wake() {
        consumers.forEach(JmsConsumer::wake);
        dispatcher.refresh();
    }

    final void stopPermanently() {
        closing = true;
        wake();
    }

    final void awaitDeliveries() {
        dispatcher.awaitDelivery();
        consumers.forEach(JmsConsumer::awaitAttempt);
    }

    boolean isGlobal() throws JMSException {
        return JmsErrors.checked(transaction::isGlobal);
    }

    @Override
    final void require(MessagingDomain needed) throws IllegalStateException {
        requireOpen();
        domain.require(needed);
    }

    @Override
    final void requireOpen() throws IllegalStateException {
        if (closed.get()) {
            throw new IllegalStateException("The session is closed.");
        }
    }

    private void requireLocalTransaction(String call) throws JMSException {
        requireOpen();
        if (isGlobal()) {
            throw new TransactionInProgressException(
                    "The session's transactions belong to the transaction manager. Call " + call + " there.");
        }
        if (mode != SESSION_TRANSACTED) {
            throw new IllegalStateException("The session is not transacted, so it has nothing to " + call
                    + ". Make it with SESSION_TRANSACTED.");
        }
        completions.awaitAll(call);
    }

    private void undo(String reason) throws JMSException {
        try {
            transaction.rollback(RollbackCause.of(reason));
        } catch (BrokerException e) {
            throw JmsErrors.translate(e);
        }
    }
}
