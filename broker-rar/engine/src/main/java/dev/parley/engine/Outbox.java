package dev.parley.engine;

import dev.parley.engine.store.Box;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.Endpoint;
import dev.parley.engine.store.Message;
import dev.parley.engine.store.Span;
import dev.parley.engine.store.StoreTransaction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What one endpoint has sent and the far side has not got yet, as one transaction sees it. */
final class Outbox {

    private final UUID handle;
    private final Endpoint.Counters stored;

    /** In order: messages fetched from the transmission queue, then those sent in this transaction. */
    private final Deque<Message> atHand = new ArrayDeque<>();

    private final List<Message> sent = new ArrayList<>();
    private long nextSend;
    private long nextDelivery;
    private boolean discarded;

    Outbox(UUID handle, Endpoint.Counters stored) {
        this.handle = handle;
        this.stored = stored;
        nextSend = stored.nextSend();
        nextDelivery = stored.nextDelivery();
    }

    Outbox copy() {
        Outbox copy = new Outbox(handle, stored);
        copy.atHand.addAll(atHand);
        copy.sent.addAll(sent);
        copy.nextSend = nextSend;
        copy.nextDelivery = nextDelivery;
        copy.discarded = discarded;
        return copy;
    }

    long nextSend() {
        return nextSend;
    }

    long nextDelivery() {
        return nextDelivery;
    }

    boolean isEmpty() {
        return nextDelivery == nextSend;
    }

    /** Whether earlier transactions left messages in the transmission queue. */
    boolean hasStoredBacklog() {
        return stored.nextDelivery() < stored.nextSend();
    }

    /** Adds a message that carries the number {@link #nextSend()}. */
    void add(Message message) {
        atHand.add(message);
        sent.add(message);
        nextSend++;
    }

    /** Brings the start of the stored backlog to hand, and returns its size. Only if nothing else is at hand. */
    long fetch(StoreTransaction store, Budget budget) {
        atHand.addAll(store.messages(Span.all(Box.TRANSMISSION, handle), budget));
        return atHand.stream().mapToLong(message -> message.content().size()).sum();
    }

    /** The message whose turn it is, if it is at hand: nothing overtakes the stored backlog. */
    @Nullable
    Message due() {
        Message first = atHand.peek();
        return first != null && first.sequence() == nextDelivery ? first : null;
    }

    void advance() {
        atHand.remove();
        nextDelivery++;
    }

    /** Drops all that is undelivered, and gives its numbers back. */
    void discard() {
        atHand.clear();
        nextSend = nextDelivery;
        discarded = true;
    }

    void writeTo(Changes changes) {
        long goneBefore = discarded ? stored.nextSend() : Math.min(nextDelivery, stored.nextSend());
        if (goneBefore > stored.nextDelivery()) {
            changes.taken().add(new Span(Box.TRANSMISSION, handle, stored.nextDelivery(), goneBefore - 1));
        }
        for (Message message : atHand) {
            if (discarded || message.sequence() >= stored.nextSend()) {
                changes.put().add(new Changes.Put(Box.TRANSMISSION, handle, message));
            }
        }
    }

    void retainIn(Changes changes) {
        sent.forEach(message -> changes.put().add(new Changes.Put(Box.SENT, handle, message)));
    }
}
