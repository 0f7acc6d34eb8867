package dev.parley.amqp.client;

import dev.parley.BrokerException;
import dev.parley.amqp.limit.ReceiverSlots;
import dev.parley.amqp.message.OutgoingMessages;
import dev.parley.engine.message.Received;
import dev.parley.engine.model.Span;
import dev.parley.engine.node.BodyBudget;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.engine.transaction.Prefetch;
import dev.parley.engine.transaction.Transaction;
import dev.parley.jms.message.TracedReceipt;
import dev.parley.jms.routing.CompetingConsumers;
import dev.parley.jms.routing.MessageSource;
import dev.parley.jms.routing.WatchedSource;
import jakarta.jms.JMSException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Acquires one consumer's next message and encodes it, once there is a store connection and memory for it. */
final class MessageTaker {
    private static final Logger LOG = LoggerFactory.getLogger(MessageTaker.class);

    /** Some events send no signal, such as a delayed message of a dialog that falls due. */
    private static final long RECHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Its bytes have been added to the connection's backlog. */
    @SuppressWarnings("ArrayRecordComponent") // A message can be large, so it is not copied.
    record Encoded(Received received, byte[] bytes) {}

    private final ClientContext context;
    private final MessageSource source;
    private final Prefetch prefetch;
    private final ReceiverSlots.Slot slot;
    private final WatchedSource watched;
    private final CompetingConsumers.Member member;
    private final AtomicBoolean signalled = new AtomicBoolean(true);

    private long nextTry;
    private boolean failing;

    /** The size of the last message, if it was put back for lack of memory. */
    private int neededBytes;

    MessageTaker(ClientContext context, MessageSource source, Prefetch prefetch, ReceiverSlots slots) {
        this.context = context;
        this.source = source;
        this.prefetch = prefetch;
        slot = slots.new Slot(context.wake());
        watched = new WatchedSource(source, () -> {
            if (!signalled.getAndSet(true)) {
                context.wake().run();
            }
        });
        member = context.competitors().join(source, watched);
    }

    /** Has the next call ask the store, whatever the last one found. */
    void lookAgain() {
        watched.changed();
    }

    /** The nanoseconds until it is worth calling {@link #next}. If that depends on others, they wake the worker. */
    long delay(long now) {
        long wait = signalled.get() ? 0 : nextTry - now;
        if (wait > 0) {
            return wait;
        }
        return context.backlog().hasAllowance() && context.backlog().fits(neededBytes) ? 0 : Feed.NEVER;
    }

    /** Returns false if the consumer must wait for its turn, and is then woken. */
    boolean takeSlot() {
        return slot.take();
    }

    /** Call when the worker is done with the consumer for now, unless that waits for a slot. */
    void rest() {
        if (!prefetch.isOpen()) {
            slot.leave();
        }
    }

    /** Call when it is not asked for more messages for now. */
    void paused() {
        member.paused(prefetch.holdsOrderedGroups());
    }

    /** Call before the worker blocks. */
    void stepAside() {
        member.stopIdling();
        member.paused(true);
    }

    Optional<Encoded> next() {
        member.stopIdling();
        signalled.set(false);
        long start = System.nanoTime();
        Optional<MessageSource.Taken> taken = take();
        long pause = taken.isPresent() ? 0 : failing ? RETRY_NANOS : Math.max(RECHECK_NANOS, watched.quietNanos());
        nextTry = start + pause;
        return taken.flatMap(message -> encode(message, start));
    }

    void close() {
        member.close();
        source.close();
    }

    /** A consumer outlasts an outage of the store and a disabled queue, as a message-driven bean does. */
    private Optional<MessageSource.Taken> take() {
        try {
            Optional<MessageSource.Taken> taken =
                    prefetch.run(context.asUser(statements -> watched.take(statements, OutgoingMessages.RECEIVING)));
            failing = false;
            return taken;
        } catch (BrokerException e) {
            prefetch.requireIntact();
            if (e.errorNumber() != BrokerException.QUEUE_DISABLED && !Transaction.isRolledBackBy(e)) {
                throw e;
            }
            if (!failing) {
                LOG.info("A consumer of {} waits: {}", context.names(), e.getMessage());
            }
            failing = true;
            return Optional.empty();
        } finally {
            // The budget knows its readers by their threads, and this one goes on to other clients.
            context.broker().transactions().bodies().leaveLine();
        }
    }

    private Optional<Encoded> encode(MessageSource.Taken taken, long start) {
        Span message = taken.received().span();
        try {
            byte[] bytes = context.encode(taken);
            neededBytes = context.backlog().tryAdd(bytes.length) ? 0 : bytes.length;
            if (neededBytes > 0) {
                prefetch.release(message);
                return Optional.empty();
            }
            TracedReceipt receipt = taken.message().receipt();
            if (receipt != null) {
                context.broker().tracing().received(receipt.from(), receipt.messages(), start);
            }
            return Optional.of(new Encoded(taken.received(), bytes));
        } catch (JMSException | RuntimeException | OutOfMemoryError e) {
            prefetch.fail(message, RollbackCause.of(e));
            return Optional.empty();
        } finally {
            Optional.ofNullable(context.broker().transactions().bodies().lastShare())
                    .ifPresent(BodyBudget.Share::giveBack);
        }
    }
}
