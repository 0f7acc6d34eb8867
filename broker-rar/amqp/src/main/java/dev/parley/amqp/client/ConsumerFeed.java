package dev.parley.amqp.client;

import dev.parley.amqp.limit.ReceiverSlots;
import dev.parley.engine.model.Span;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.transaction.Prefetch;
import dev.parley.jms.routing.MessageSource;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.Outcome;
import org.apache.qpid.proton.amqp.transport.DeliveryState;

/**
 * Sends a consumer its messages ahead of their outcomes, and commits those outcomes in batches.
 *
 * <p>A batch goes on for a moment after its first outcome. It then gets no more messages, so that it can usually commit
 * with none unsettled. While the consumer has accepted messages in an AMQP transaction, only that one's end commits.
 */
final class ConsumerFeed extends Feed {
    private static final long BATCH_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    /** How long a commit waits for each unsettled message. That is several times what it costs to lock one again. */
    private static final long WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private static final int LEAST_WAITS = 10;

    private final Prefetch prefetch;
    private final MessageTaker taker;
    private final Window window;
    private final Deliveries deliveries;

    /** The deliveries that the client has not settled itself. It learns from their settling that the outcomes are stored. */
    private final Map<Long, DeliveryState> toSettle = new LinkedHashMap<>();

    /** The messages that were accepted outside the AMQP transaction while it was open. */
    private final List<Span> acceptedMeanwhile = new ArrayList<>();

    private boolean enlisted;
    private boolean batchBegun;
    private long batchBegunAt;
    private boolean sentSinceFlow;
    private boolean closed;

    ConsumerFeed(
            ClientContext context, SourceRequest request, Outlet outlet, MessageSource source, ReceiverSlots slots) {
        super(context, request, outlet);
        prefetch = context.broker().transactions().prefetch(context.names().toString());
        taker = new MessageTaker(context, source, prefetch, slots);
        window = new Window(request.transacted());
        deliveries = new Deliveries(prefetch, window);
    }

    @Override
    public void flow(Credit given) {
        super.flow(given);
        sentSinceFlow = false;
        if (given.drain()) {
            taker.lookAgain();
        }
    }

    @Override
    void outcome(long tag, Outcome outcome, boolean settled) {
        if (!(outcome instanceof Accepted)) {
            deliveries.refused(tag, outcome);
        } else if (enlisted) {
            deliveries.accepted(tag).ifPresent(acceptedMeanwhile::add);
        } else {
            deliveries.accepted(tag).ifPresent(this::accept);
        }
        if (!settled) {
            toSettle.put(tag, (DeliveryState) outcome);
        }
    }

    @Override
    long work() throws JMSException {
        prefetch.requireIntact();
        if (!enlisted && (!toSettle.isEmpty() || awaitsDrain())) {
            commitOutcomes();
        } else if (commitDelay(System.nanoTime()) == 0) {
            prefetch.commit();
            window.committed(deliveries.unsettled());
            endBatch();
        }
        long delay = fill();
        taker.paused();
        return Math.min(delay, commitDelay(System.nanoTime()));
    }

    @Override
    void close(Departure how) {
        if (closed) {
            return;
        }
        closed = true;
        try {
            deliveries.returnAll(how);
            commitOutcomes();
        } finally {
            taker.close();
            rest();
        }
    }

    @Override
    int unsettled() {
        return deliveries.unsettled();
    }

    /** Commits the outcomes so far, unless an AMQP transaction is to. */
    void commitOutcomes() {
        if (!enlisted && (prefetch.hasOutcomes() || !toSettle.isEmpty())) {
            prefetch.commit();
            committed();
        }
    }

    void stepAside() {
        taker.stepAside();
    }

    boolean isEnlisted() {
        return enlisted;
    }

    boolean holdsGroupOf(UUID dialog) {
        return prefetch.isOpen() && prefetch.run(statements -> statements.holdsGroupOf(dialog));
    }

    /** For a commit together with sends. Call {@link #committed} or {@link #rolledBack} after it. */
    Prefetch prefetch() {
        return prefetch;
    }

    /** From now on the outcomes belong to an AMQP transaction. */
    void enlist() {
        commitOutcomes();
        enlisted = true;
        window.enlisted();
    }

    /** Returns false if the message is no longer there. */
    boolean acceptInTransaction(long tag) {
        prefetch.requireIntact();
        return deliveries.accepted(tag).map(this::accept).orElse(true);
    }

    void committed() {
        window.committedEarly(deliveries.unsettled());
        endTransaction();
    }

    void rolledBack() {
        deliveries.rolledBack();
        endTransaction();
    }

    private void endTransaction() {
        enlisted = false;
        try {
            acceptedMeanwhile.forEach(this::accept);
            acceptedMeanwhile.clear();
            if (prefetch.hasOutcomes() && (closed || !toSettle.isEmpty())) {
                prefetch.commit();
            }
            endBatch();
        } finally {
            rest();
        }
    }

    /** A closed consumer must keep no lock and no slot, whatever has failed. */
    private void rest() {
        if (closed && !enlisted) {
            prefetch.drop(RollbackCause.excused("The AMQP link is closed."));
        }
        taker.rest();
    }

    private void endBatch() {
        batchBegun = false;
        toSettle.forEach(outlet::settle);
        toSettle.clear();
        taker.rest();
    }

    private boolean accept(Span message) {
        // No signal says that the group's next message is free for this consumer.
        if (prefetch.holdsUpOthers(message)) {
            taker.lookAgain();
        }
        return prefetch.accept(message);
    }

    /** The client waits for one message or for the news that there is none, so it gets one past the window. */
    private boolean awaitsDrain() {
        return isDraining() && !sentSinceFlow;
    }

    private long commitDelay(long now) {
        if (enlisted || !prefetch.hasOutcomes()) {
            return NEVER;
        }
        if (!batchBegun) {
            batchBegun = true;
            batchBegunAt = now;
        }
        int unsettled = deliveries.unsettled();
        long wait = unsettled > 0
                ? BATCH_NANOS + (LEAST_WAITS + unsettled) * WAIT_NANOS
                : prefetch.hasReturns() ? 0 : BATCH_NANOS;
        return Math.max(0, batchBegunAt + wait - now);
    }

    /** Returns the nanoseconds until it can go on. */
    private long fill() throws JMSException {
        for (int count = 0; count < TURN; count++) {
            long delay = takeDelay(System.nanoTime());
            if (delay > 0 || !taker.takeSlot()) {
                if (delay > 0) {
                    taker.rest();
                }
                if (context.backlog().hasAllowance()) {
                    endDrain();
                }
                return delay > 0 ? delay : NEVER;
            }
            Optional<MessageTaker.Encoded> next = taker.next();
            if (next.isPresent()) {
                send(next.get());
            }
        }
        return 0;
    }

    private long takeDelay(long now) {
        if (creditLeft() <= 0 || deliveries.hasWithdrawn() || deliveries.unsettled() >= Window.LARGEST) {
            return NEVER;
        }
        long delay = taker.delay(now);
        if (delay > 0 || awaitsDrain()) {
            return delay;
        }
        boolean batchIsEnding =
                !enlisted && (prefetch.hasReturns() || (batchBegun && now - batchBegunAt >= BATCH_NANOS));
        return batchIsEnding ? NEVER : window.delay(deliveries.unsettled(), deliveries.inGroups(), now);
    }

    private void send(MessageTaker.Encoded message) throws JMSException {
        Span place = message.received().span();
        try {
            if (message.bytes().length > request.largestMessage()) {
                prefetch.release(place);
                requireFits(message.bytes());
            }
            if (request.presettled()) {
                // At most once: the message is gone before the client can see it.
                prefetch.accept(place);
                prefetch.commit();
            }
        } catch (JMSException | RuntimeException e) {
            context.backlog().add(-message.bytes().length);
            throw e;
        }
        long tag = nextTag();
        if (!request.presettled()) {
            deliveries.add(tag, message.received());
        }
        sentSinceFlow = true;
        outlet.send(tag, message.bytes(), request.presettled());
    }
}
