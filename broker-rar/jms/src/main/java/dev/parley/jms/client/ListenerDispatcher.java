package dev.parley.jms.client;

import dev.parley.engine.message.LogIds;
import dev.parley.engine.node.Signals;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.jms.message.JmsMessage;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls one session's message listeners, one at a time, on a thread that lives for as long as there are any. */
final class ListenerDispatcher {
    private static final Logger LOG = LoggerFactory.getLogger(ListenerDispatcher.class);

    private final JmsConnection connection;
    private final SessionTransaction work;
    private final List<JmsConsumer> consumers;
    private final ArrivalSignal bell;
    private final ReentrantLock delivering = new ReentrantLock();
    private boolean running;
    private boolean failing;

    ListenerDispatcher(JmsConnection connection, SessionTransaction work, List<JmsConsumer> consumers) {
        this.connection = connection;
        this.work = work;
        this.consumers = consumers;
        bell = new ArrivalSignal(service -> consumers.stream().anyMatch(consumer -> consumer.concerns(service)));
    }

    /** Call when a listener has come or gone, or the connection has started. */
    synchronized void review() {
        if (!running && hasListeners()) {
            running = true;
            Thread thread = new Thread(this::run, "parley-jms-listener");
            thread.setDaemon(true);
            thread.start();
        }
        bell.ring();
    }

    boolean isCurrentThread() {
        return delivering.isHeldByCurrentThread();
    }

    void awaitDelivery() {
        JmsConsumer.passThrough(delivering);
    }

    private boolean hasListeners() {
        return consumers.stream().anyMatch(JmsConsumer::listens);
    }

    private synchronized boolean goesOn() {
        running = hasListeners() && connection.isBrokerOpen();
        return running;
    }

    private void run() {
        Signals signals = connection.engine().signals();
        signals.subscribe(bell);
        try {
            while (goesOn()) {
                if (!deliverToEach()) {
                    pause();
                }
            }
        } finally {
            signals.unsubscribe(bell);
        }
    }

    private void pause() {
        try {
            bell.pause(ArrivalSignal.RECHECK_NANOS);
        } catch (InterruptedException e) {
            LOG.debug("A listener has interrupted its thread, which only closing the session ends.", e);
        }
    }

    private boolean deliverToEach() {
        boolean delivered = false;
        JMSException failure = null;
        for (JmsConsumer consumer : consumers) {
            delivering.lock();
            try {
                delivered |= consumer.deliver(this::call);
            } catch (JMSException e) {
                failure = e;
            } catch (RuntimeException | Error e) {
                failure = new JMSException("A message could not be delivered: " + e);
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

    private void call(MessageListener listener, Message message) throws JMSException {
        try (LogIds.Scope ids = ((JmsMessage) message).showInLog()) {
            callAndAcknowledge(listener, message);
        }
    }

    private void callAndAcknowledge(MessageListener listener, Message message) throws JMSException {
        try {
            ListenerScope.call(listener, message, work.held());
        } catch (RuntimeException | Error e) {
            LOG.warn("The listener failed on {}.", message, e);
            if (work.acknowledgesItself()) {
                work.rollback(RollbackCause.of(e));
            }
        }
        if (work.acknowledgesItself()) {
            work.commit();
        }
    }
}
