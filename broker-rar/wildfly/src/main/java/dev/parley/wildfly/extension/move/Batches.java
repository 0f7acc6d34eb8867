package dev.parley.wildfly.extension.move;

import dev.parley.wildfly.spi.MessageImport;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.transaction.TransactionManager;
import java.time.Duration;
import javax.transaction.xa.XAResource;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.client.ClientConsumer;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.jspecify.annotations.Nullable;

/** Moves one queue's messages in order, each batch in a JTA transaction over Artemis and Parley. For one thread. */
final class Batches {
    private static final int MOST_MESSAGES = 500;
    private static final int MOST_BYTES = 4 << 20;

    /** How long Artemis may take to read the next page from its disk. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final int POLL_MILLIS = 100;

    private final ArtemisQueue queue;
    private final XAResource artemis;
    private final MessageImport.Target target;
    private final TransactionManager transactions;
    private final ClientConsumer consumer;
    private long moved;

    /** Closing the session returns to the queue whatever has not moved. */
    Batches(
            ArtemisQueue queue,
            ClientSession session,
            XAResource artemis,
            MessageImport.Target target,
            TransactionManager transactions)
            throws ActiveMQException {
        this.queue = queue;
        this.artemis = artemis;
        this.target = target;
        this.transactions = transactions;
        queue.allowDraining();
        consumer = session.createConsumer(queue.queue().getName());
        session.start();
    }

    long moved() {
        return moved;
    }

    /**
     * False once the queue is empty.
     *
     * @throws JMSException if a message is refused. Those before it have moved
     */
    boolean moveNext() throws Exception {
        ClientMessage first = awaitNext();
        if (first == null) {
            return false;
        }
        transactions.begin();
        Filled batch;
        try {
            transactions.getTransaction().enlistResource(artemis);
            batch = fill(first);
        } catch (Exception | Error e) {
            transactions.rollback();
            throw e;
        }
        transactions.commit();
        moved += batch.count();
        if (batch.refusal() != null) {
            throw batch.refusal();
        }
        return true;
    }

    private record Filled(int count, @Nullable JMSException refusal) {}

    private Filled fill(ClientMessage first) throws ActiveMQException {
        int count = 0;
        long bytes = 0;
        ClientMessage next = first;
        while (next != null) {
            bytes += Math.max(next.getBodySize(), next.getEncodeSize());
            try {
                ArtemisMessages.add(next, target);
            } catch (JMSException | JMSRuntimeException e) {
                JMSException refusal = new JMSException(
                        "Parley cannot take the message %s. %s".formatted(ArtemisMessages.idOf(next), e.getMessage()));
                refusal.initCause(e);
                return new Filled(count, refusal);
            }
            // Artemis acknowledges only now, so a refused message stays first in its queue.
            next.acknowledge();
            count++;
            next = count < MOST_MESSAGES && bytes < MOST_BYTES ? consumer.receiveImmediate() : null;
        }
        return new Filled(count, null);
    }

    private @Nullable ClientMessage awaitNext() throws ActiveMQException, JMSException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        ClientMessage next = consumer.receiveImmediate();
        while (next == null && queue.waiting() > 0) {
            if (!queue.releaseScheduled() && System.nanoTime() - deadline > 0) {
                throw new JMSException(
                        "Artemis counts these messages, and has delivered none for %d seconds. Look for its warnings in the server's log."
                                .formatted(PATIENCE.toSeconds()));
            }
            next = consumer.receive(POLL_MILLIS);
        }
        return next;
    }
}
