package dev.parley.jms.client;

import dev.parley.engine.message.LogIds;
import dev.parley.engine.model.FailureText;
import dev.parley.engine.model.OutOfMemory;
import dev.parley.engine.node.BodyBudget;
import dev.parley.engine.node.Signals;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.trace.TraceSpan;
import dev.parley.jms.message.JmsMessage;
import dev.parley.jms.message.TracedReceipt;
import dev.parley.jms.routing.WatchedSource;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls one session's message listeners, one at a time, on a thread that lives for as long as there are any. */
final class ListenerDispatcher {
    private static final Logger LOG = LoggerFactory.getLogger(ListenerDispatcher.class);

    private final JmsConnection connection;
    private final SessionTransaction transaction;
    private final ArrivalSignal signal = new ArrivalSignal();

    /** The consumers that have a listener, each with what wakes the thread for it. Guarded by this. */
    private final Map<JmsConsumer, WatchedSource> listening = new LinkedHashMap<>();

    private final ReentrantLock delivering = new ReentrantLock();
    private boolean running;
    private boolean failing;

    /** Whether the session's transaction was open before the last delivery. */
    private boolean hadEarlierWork;

    /** The failure of the last delivery, until it has been dealt with. That takes memory, which may still be lacking. */
    private @Nullable Throwable unsettled;

    ListenerDispatcher(JmsConnection connection, SessionTransaction transaction) {
        this.connection = connection;
        this.transaction = transaction;
    }

    /** Call it when a consumer's listener has been set or removed, or the consumer has closed. */
    synchronized void refresh(JmsConsumer consumer) {
        Signals signals = connection.broker().signals();
        if (!consumer.listens()) {
            Optional.ofNullable(listening.remove(consumer)).ifPresent(signals::unsubscribe);
        } else {
            signals.subscribe(
                    listening.computeIfAbsent(consumer, added -> new WatchedSource(added.source(), signal::wake)));
        }
        refresh();
    }

    /** Starts or wakes the thread. Call it when the connection has started. */
    synchronized void refresh() {
        if (!running && !listening.isEmpty()) {
            running = true;
            Thread thread = new Thread(this::run, "parley-jms-listener");
            thread.setDaemon(true);
            thread.start();
        }
        signal.wake();
    }

    boolean isCurrentThread() {
        return delivering.isHeldByCurrentThread();
    }

    void awaitDelivery() {
        JmsConsumer.awaitUnlocked(delivering);
    }

    private synchronized Map<JmsConsumer, WatchedSource> consumers() {
        return new LinkedHashMap<>(listening);
    }

    private synchronized boolean keepRunning() {
        running = !listening.isEmpty() && connection.isBrokerOpen();
        return running;
    }

    private void run() {
        // The thread has inherited this loader from the one that set the listener.
        ClassLoader application = Thread.currentThread().getContextClassLoader();
        while (true) {
            try {
                settle();
                if (application != null && connection.broker().host().isUndeployed(application)) {
                    closeLeaked(application);
                }
                if (!keepRunning()) {
                    return;
                }
                if (!deliverToEach()) {
                    pause();
                }
            } catch (OutOfMemoryError e) {
                sleep();
            }
        }
    }

    private void closeLeaked(ClassLoader application) {
        LOG.warn(
                "{} has been undeployed and left a JMS connection with a listener open, which is now closed. Close it when the application stops.",
                application.getName());
        try {
            connection.close();
        } catch (JMSException e) {
            connection.report(e);
        }
    }

    /** Unlike {@link #pause}, it needs no heap. */
    private static void sleep() {
        try {
            Thread.sleep(ArrivalSignal.RECHECK_NANOS / 1_000_000);
        } catch (InterruptedException e) {
            // Only closing the session ends the thread, and logging would need heap.
        }
    }

    private void pause() {
        try {
            signal.pause(ArrivalSignal.RECHECK_NANOS);
        } catch (InterruptedException e) {
            LOG.debug("A listener has interrupted its thread, which only closing the session ends.", e);
        }
    }

    private boolean deliverToEach() {
        boolean delivered = false;
        JMSException failure = null;
        for (Map.Entry<JmsConsumer, WatchedSource> consumer : consumers().entrySet()) {
            delivering.lock();
            try {
                delivered |= !consumer.getValue().isQuiet() && deliver(consumer.getKey(), consumer.getValue());
            } catch (JMSException e) {
                failure = e;
            } catch (RuntimeException | Error e) {
                failure = new JMSException("A message could not be delivered: " + FailureText.summary(e));
                failure.initCause(e);
            } finally {
                delivering.unlock();
            }
        }
        if (failure != null && !failing) {
            connection.report(failure);
        }
        failing = failure != null;
        return delivered;
    }

    private boolean deliver(JmsConsumer consumer, WatchedSource from) throws JMSException {
        settle();
        hadEarlierWork = transaction.held() != null;
        try {
            return consumer.deliver(from, this::call);
        } catch (JMSException | RuntimeException | Error e) {
            unsettled = e;
            settle();
            throw e;
        }
    }

    private void settle() {
        Throwable failure = unsettled;
        if (failure != null && OutOfMemory.isBehind(failure)) {
            transaction.ranOutOfMemory(failure, hadEarlierWork);
        }
        unsettled = null;
    }

    private void call(MessageListener listener, Message message) throws JMSException {
        try (LogIds.Scope ids = ((JmsMessage) message).showInLog();
                BodyBudget.Use bodies = transaction.keepBodiesForListener();
                TraceSpan span = startSpan(((JmsMessage) message).receipt())) {
            try {
                callAndAcknowledge(listener, message, span);
            } catch (JMSException e) {
                span.fail(e);
                throw e;
            }
        }
    }

    private TraceSpan startSpan(@Nullable TracedReceipt receipt) {
        return receipt == null
                ? TraceSpan.NONE
                : connection.broker().tracing().process(receipt.from(), receipt.messages());
    }

    private void callAndAcknowledge(MessageListener listener, Message message, TraceSpan span) throws JMSException {
        try {
            ListenerScope.call(listener, message, transaction.held());
        } catch (RuntimeException | Error e) {
            LOG.warn("The listener failed on {}: {}", message, FailureText.summary(e), e);
            span.fail(e);
            if (OutOfMemory.isBehind(e)) {
                transaction.ranOutOfMemory(e, hadEarlierWork);
            } else if (transaction.acknowledgesItself()) {
                transaction.rollback(RollbackCause.of(e));
            }
        }
        if (transaction.acknowledgesItself()) {
            transaction.commit();
        }
    }
}
