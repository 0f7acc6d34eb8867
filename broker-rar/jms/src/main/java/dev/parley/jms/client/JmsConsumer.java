package dev.parley.jms.client;

import dev.parley.BrokerException;
import dev.parley.engine.node.Signals;
import dev.parley.engine.selector.Selector;
import dev.parley.engine.store.StoreBusyException;
import dev.parley.jms.message.JmsMessage;
import dev.parley.jms.message.TracedReceipt;
import dev.parley.jms.routing.MessageSource;
import dev.parley.jms.routing.WatchedSource;
import dev.parley.jms.support.JmsErrors;
import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageListener;
import jakarta.jms.Queue;
import jakarta.jms.QueueReceiver;
import jakarta.jms.Topic;
import jakarta.jms.TopicSubscriber;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A consumer. It fetches nothing ahead, so it is cheap to open and to close. */
public final class JmsConsumer implements QueueReceiver, TopicSubscriber {
    /** The time to wait that means no limit. */
    public static final long FOREVER = Long.MAX_VALUE;

    private static final Logger LOG = LoggerFactory.getLogger(JmsConsumer.class);

    interface ListenerCall {
        void make(MessageListener listener, Message message) throws JMSException;
    }

    private final JmsSession session;
    private final Destination destination;
    private final Selector selector;
    private final boolean noLocal;
    private final MessageSource source;
    private final ArrivalSignal signal = new ArrivalSignal();
    /** Held while a message is being taken, or is with the listener. */
    private final ReentrantLock busy = new ReentrantLock();

    /** Guarded by {@code busy}. */
    private boolean fullPoolLogged;

    private volatile @Nullable MessageListener listener;
    private volatile boolean closing;
    private volatile boolean closed;

    JmsConsumer(JmsSession session, Destination destination, Selector selector, boolean noLocal, MessageSource source) {
        this.session = session;
        this.destination = destination;
        this.selector = selector;
        this.noLocal = noLocal;
        this.source = source;
    }

    /** Converts a JMS timeout, in which zero means no limit, to the time to wait. */
    public static long toWaitMillis(long timeout) {
        return timeout == 0 ? FOREVER : timeout;
    }

    @Override
    public Queue getQueue() throws JMSException {
        return destinationAs(Queue.class);
    }

    @Override
    public Topic getTopic() throws JMSException {
        return destinationAs(Topic.class);
    }

    @Override
    public boolean getNoLocal() throws JMSException {
        requireOpen();
        return noLocal;
    }

    @Override
    public @Nullable String getMessageSelector() throws JMSException {
        requireOpen();
        return selector.text();
    }

    @Override
    public @Nullable MessageListener getMessageListener() throws JMSException {
        requireOpen();
        session.connection().config().requireUnrestricted("getMessageListener");
        return listener;
    }

    @Override
    public void setMessageListener(@Nullable MessageListener listener) throws JMSException {
        requireOpen();
        session.connection().config().requireUnrestricted("setMessageListener");
        this.listener = listener;
        session.dispatcher().refresh(this);
    }

    @Override
    public @Nullable Message receive() throws JMSException {
        return receive(0);
    }

    @Override
    public @Nullable Message receive(long timeout) throws JMSException {
        return receive(toWaitMillis(timeout), message -> {});
    }

    @Override
    public @Nullable Message receiveNoWait() throws JMSException {
        return receive(0, message -> {});
    }

    /**
     * If the body is missing or of another type, and the session acknowledges automatically, the message stays in its
     * queue.
     */
    public <T> @Nullable T receiveBody(Class<T> type, long millis) throws JMSException {
        AtomicReference<@Nullable T> body = new AtomicReference<>();
        Consumer<Message> read = message -> body.set(JmsErrors.unchecked(() -> bodyOf(message, type)));
        boolean putBack = session.transaction().acknowledgesItself();
        Message message = receive(millis, putBack ? read : unused -> {});
        if (message != null && !putBack) {
            read.accept(message);
        }
        return body.get();
    }

    @Override
    public void close() {
        closing = true;
        wake();
        awaitAttempt();
        closed = true;
        session.forget(this);
        source.close();
    }

    static void awaitUnlocked(ReentrantLock lock) {
        lock.lock();
        try {
            // Taking the lock is the point: its last holder has finished, and its next holder sees this thread's
            // changes.
        } finally {
            lock.unlock();
        }
    }

    MessageSource source() {
        return source;
    }

    boolean listens() {
        return listener != null && !closing;
    }

    void wake() {
        signal.wake();
    }

    void awaitAttempt() {
        awaitUnlocked(busy);
    }

    /** Gives the next message to the listener. Returns false if there is no listener or no message. */
    boolean deliver(WatchedSource from, ListenerCall call) throws JMSException {
        busy.lock();
        try {
            MessageListener current = listener;
            Optional<Message> message =
                    current == null ? Optional.empty() : attempt(from, unused -> {}, true, () -> true);
            if (current != null && message.isPresent()) {
                call.make(current, message.get());
            }
            return message.isPresent();
        } finally {
            busy.unlock();
        }
    }

    private @Nullable Message receive(long millis, Consumer<Message> check) throws JMSException {
        requireOpen();
        long start = System.nanoTime();
        LongSupplier nanosLeft = () -> TimeUnit.MILLISECONDS.toNanos(Math.max(millis, 0)) - (System.nanoTime() - start);
        Signals signals = session.connection().broker().signals();
        WatchedSource arrivals = new WatchedSource(source, signal::wake);
        signals.subscribe(arrivals);
        try {
            while (true) {
                Optional<Message> message = attempt(arrivals, check, false, () -> nanosLeft.getAsLong() > 0);
                message.ifPresent(received -> trace(received, start));
                long left = nanosLeft.getAsLong();
                if (message.isPresent() || left <= 0 || closing || session.isClosing()) {
                    return message.orElse(null);
                }
                signal.pause(left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw JmsErrors.causedBy(
                    e, new JMSException("The wait on '" + destination + "' was interrupted. Nothing was received."));
        } finally {
            signals.unsubscribe(arrivals);
        }
    }

    /**
     * Tries once to receive. An exhausted connection pool counts as "no message" if the caller will try again and the
     * session had no transaction that the failure rolled back.
     */
    private Optional<Message> attempt(
            WatchedSource from, Consumer<Message> check, boolean forListener, BooleanSupplier triesAgain)
            throws JMSException {
        boolean nothingHeld = session.transaction().held() == null;
        busy.lock();
        try {
            if (closing || session.isClosing() || !session.connection().isStarted()) {
                return Optional.empty();
            }
            return session.transaction()
                    .receive(
                            statements -> {
                                Optional<Message> message = from.take(statements, session.receiveContext())
                                        .map(MessageSource.Taken::message);
                                message.ifPresent(check);
                                return message;
                            },
                            forListener);
        } catch (StoreBusyException e) {
            if (!nothingHeld || session.isGlobal() || !triesAgain.getAsBoolean()) {
                throw JmsErrors.translate(e);
            }
            if (!fullPoolLogged) {
                fullPoolLogged = true;
                LOG.info("A consumer of '{}' waits for a connection. {}", destination, e.getMessage());
            }
            return Optional.empty();
        } catch (BrokerException e) {
            throw JmsErrors.translate(e);
        } finally {
            busy.unlock();
        }
    }

    private void trace(Message received, long startedAt) {
        TracedReceipt receipt = ((JmsMessage) received).receipt();
        if (receipt != null) {
            session.connection().broker().tracing().received(receipt.from(), receipt.messages(), startedAt);
        }
    }

    private static <T> T bodyOf(Message message, Class<T> type) throws JMSException {
        T body = message.getBody(type);
        if (body == null) {
            throw new MessageFormatException(message + " has no body. Use receive instead of receiveBody.");
        }
        return body;
    }

    private <T> T destinationAs(Class<T> kind) throws JMSException {
        requireOpen();
        return JmsProducer.as(kind, destination);
    }

    private void requireOpen() throws IllegalStateException {
        if (closed) {
            throw new IllegalStateException("The consumer of '" + destination + "' is closed.");
        }
    }
}
