package dev.parley.engine.dialog;

import dev.parley.MessageKind;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Removal;
import dev.parley.engine.model.Span;
import dev.parley.engine.removal.Removals;
import dev.parley.engine.removal.SetAsideCause;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.StoreTransaction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What one endpoint has sent and the far side has not got yet, as one transaction sees it. */
public final class Outbox {

    /** The messages that were dropped: the stored ones from a number on, and those that were never stored. */
    private record Discard(Removal reason, long from, List<Message> unstored) {}

    private static final Budget PASSED_AT_ONCE = new Budget(256, 4 << 20);

    private final UUID handle;
    private final ConversationEndpoint.Counters stored;

    /** In order: messages fetched from the transmission queue, then those sent in this transaction. */
    private final Deque<Message> atHand = new ArrayDeque<>();

    private final List<Message> sent = new ArrayList<>();
    private long nextSend;
    private long nextDelivery;
    private @Nullable Discard discard;

    Outbox(UUID handle, ConversationEndpoint.Counters stored) {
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
        copy.discard = discard;
        return copy;
    }

    public long nextSend() {
        return nextSend;
    }

    public long nextDelivery() {
        return nextDelivery;
    }

    public boolean isEmpty() {
        return nextDelivery == nextSend;
    }

    /** Whether earlier transactions left messages in the transmission queue. */
    public boolean hasStoredBacklog() {
        return stored.nextDelivery() < stored.nextSend();
    }

    /** Adds a message that carries the number {@link #nextSend()}. */
    public void add(Message message) {
        atHand.add(message);
        sent.add(message);
        nextSend++;
    }

    /** Brings the start of the stored backlog to hand, and returns its size. Only if nothing else is at hand. */
    public long fetch(StoreTransaction store, Budget budget) {
        atHand.addAll(store.messages(Span.all(MessageBox.TRANSMISSION, handle), budget));
        return atHand.stream().mapToLong(message -> message.content().size()).sum();
    }

    /** The message whose turn it is, if it is at hand: nothing overtakes the stored backlog. */
    public @Nullable Message due() {
        Message first = atHand.peek();
        return first != null && first.sequence() == nextDelivery ? first : null;
    }

    public void advance() {
        atHand.remove();
        nextDelivery++;
    }

    /** Drops all that is undelivered, and gives its numbers back. Only an Error or an EndDialog can be added afterwards. */
    public void discard(Removal reason) {
        if (discard == null) {
            discard = new Discard(
                    reason,
                    nextDelivery,
                    atHand.stream().filter(this::isUnstored).toList());
        }
        atHand.clear();
        nextSend = nextDelivery;
    }

    /** Sets aside what is undelivered, as far as one commit goes. */
    public void setAside(Removals removals, DialogFacts meantFor, int priority, SetAsideCause cause) {
        atHand.removeIf(message -> !isUnstored(message));
        if (discard == null && nextDelivery < stored.nextSend()) {
            Span backlog = new Span(MessageBox.TRANSMISSION, handle, nextDelivery, stored.nextSend() - 1);
            Removals.Batch batch = removals.setAside(backlog, meantFor, priority, cause);
            nextDelivery = batch.done() ? stored.nextSend() : batch.next();
        }
        for (Message message = due(); message != null; message = due()) {
            if (message.kind() == MessageKind.APPLICATION) {
                removals.setAside(message, meantFor, priority, cause);
            }
            advance();
        }
    }

    /** Moves the application messages that are undelivered into a stand-in's queue, as far as one commit goes. */
    public void passTo(UUID remote, StoreTransaction store, Removals removals) {
        List<Message> waiting = new ArrayList<>();
        if (discard == null && nextDelivery < stored.nextSend()) {
            waiting.addAll(store.messages(
                    new Span(MessageBox.TRANSMISSION, handle, nextDelivery, Long.MAX_VALUE), PASSED_AT_ONCE));
        }
        atHand.stream().filter(this::isUnstored).forEach(waiting::add);
        atHand.clear();
        atHand.addAll(waiting);
        for (Message message = due(); message != null; message = due()) {
            if (message.kind() == MessageKind.APPLICATION) {
                removals.passOn(message, remote);
            }
            advance();
        }
    }

    void writeTo(Changes changes, Removals removals) {
        long passedBefore = Math.min(discard == null ? nextDelivery : discard.from(), stored.nextSend());
        if (passedBefore > stored.nextDelivery()) {
            removals.passedOn(new Span(MessageBox.TRANSMISSION, handle, stored.nextDelivery(), passedBefore - 1));
        }
        if (discard != null) {
            Removal reason = discard.reason();
            discard.unstored().forEach(message -> removals.destroy(message, reason));
            if (passedBefore < stored.nextSend()) {
                removals.destroy(
                        new Span(MessageBox.TRANSMISSION, handle, passedBefore, stored.nextSend() - 1), reason);
            }
        }
        atHand.stream()
                .filter(this::isUnstored)
                .forEach(message -> changes.put().add(new Changes.Put(MessageBox.TRANSMISSION, handle, message)));
    }

    void retainIn(Changes changes) {
        sent.forEach(message -> changes.put().add(new Changes.Put(MessageBox.SENT, handle, message)));
    }

    private boolean isUnstored(Message message) {
        return discard != null || message.sequence() >= stored.nextSend();
    }
}
