package dev.parley.engine.dialog;

import dev.parley.MessageKind;
import dev.parley.engine.message.Delays;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Removal;
import dev.parley.engine.model.Span;
import dev.parley.engine.removal.Addressee;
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

    /** The discarded messages: the stored ones from a sequence number on, and those that were never stored. */
    private record Discard(Removal reason, long from, List<Message> unstored) {}

    private static final Budget PASSED_AT_ONCE = new Budget(256, 4 << 20);

    private final UUID handle;
    private final ConversationEndpoint.Counters stored;

    /** In order: messages fetched from the transmission queue, then those sent in this transaction. */
    private final Deque<Message> loaded = new ArrayDeque<>();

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

    /** A copy of the counters, with no messages. */
    Outbox counters() {
        Outbox copy = new Outbox(handle, stored);
        copy.nextSend = nextSend;
        copy.nextDelivery = nextDelivery;
        return copy;
    }

    /** Takes back the messages that have been added from this number on. */
    void truncate(long sequence) {
        for (; nextSend > sequence; nextSend--) {
            loaded.removeLast();
            sent.remove(sent.size() - 1);
        }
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
        loaded.add(message);
        sent.add(message);
        nextSend++;
    }

    /** Loads the first messages of the transmission queue, unless that has been done, and returns their size. */
    public long fetch(StoreTransaction store, Budget budget) {
        if (discard != null || due() != null) {
            return 0;
        }
        List<Message> first = store.messages(Span.all(MessageBox.TRANSMISSION, handle), budget);
        for (int i = first.size() - 1; i >= 0; i--) {
            loaded.addFirst(first.get(i));
        }
        return first.stream().mapToLong(message -> message.content().size()).sum();
    }

    /** The next message to deliver; null unless it is loaded. A new message never overtakes the stored ones. */
    public @Nullable Message due() {
        Message first = loaded.peek();
        return first != null && first.sequence() == nextDelivery ? first : null;
    }

    public void advance() {
        loaded.remove();
        nextDelivery++;
    }

    /**
     * Discards all undelivered messages, and frees their numbers. Only an Error or an EndDialog may be added
     * afterwards.
     */
    public void discard(Removal reason) {
        if (discard == null) {
            discard = new Discard(
                    reason,
                    nextDelivery,
                    loaded.stream().filter(this::isUnstored).toList());
        }
        loaded.clear();
        nextSend = nextDelivery;
    }

    /** Sets the undelivered messages aside, as many as one commit may hold. */
    public void setAside(Removals removals, Addressee meantFor, SetAsideCause cause) {
        loaded.removeIf(message -> !isUnstored(message));
        if (discard == null && nextDelivery < stored.nextSend()) {
            Span backlog = new Span(MessageBox.TRANSMISSION, handle, nextDelivery, stored.nextSend() - 1);
            Removals.Batch batch = removals.setAside(backlog, meantFor, cause);
            nextDelivery = batch.done() ? stored.nextSend() : batch.next();
        }
        for (Message message = due(); message != null; message = due()) {
            if (message.kind() == MessageKind.APPLICATION) {
                removals.setAside(message, meantFor, cause);
            }
            advance();
        }
    }

    /** Moves the undelivered application messages into a remote endpoint's queue, as many as one commit may hold. */
    public void passTo(UUID remote, StoreTransaction store, Removals removals) {
        List<Message> waiting = new ArrayList<>();
        if (discard == null && nextDelivery < stored.nextSend()) {
            waiting.addAll(store.messages(
                    new Span(MessageBox.TRANSMISSION, handle, nextDelivery, Long.MAX_VALUE), PASSED_AT_ONCE));
        }
        loaded.stream().filter(this::isUnstored).forEach(waiting::add);
        loaded.clear();
        loaded.addAll(waiting);
        for (Message message = due(); message != null; message = due()) {
            if (message.kind() == MessageKind.APPLICATION) {
                removals.passOn(message, remote);
            }
            advance();
        }
    }

    /**
     * Dates each new message that must wait for a delay, its own or an earlier one's, from the end of that. So the age of the transmission
     * queue shows only how late its messages are.
     *
     * @param behindDelay whether the stored messages wait for a delay
     */
    public void dateByDelays(StoreTransaction store, boolean behindDelay) {
        if (loaded.stream().noneMatch(this::isUnstored)) {
            return;
        }
        long last = stored.nextSend() - 1;
        long from = behindDelay && discard == null && nextDelivery <= last
                ? store.messages(new Span(MessageBox.TRANSMISSION, handle, last, last), Budget.of(1))
                        .get(0)
                        .enqueuedAt()
                : 0;
        for (int left = loaded.size(); left > 0; left--) {
            Message message = loaded.remove();
            from = Math.max(from, Math.max(message.enqueuedAt(), Delays.notBefore(message)));
            loaded.add(new Message(message.sequence(), message.label(), message.content(), from));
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
        loaded.stream()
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
