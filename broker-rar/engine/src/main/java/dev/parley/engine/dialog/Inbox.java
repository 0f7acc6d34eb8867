package dev.parley.engine.dialog;

import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Span;
import dev.parley.engine.removal.Removals;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.StoreTransaction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What one transaction has done to the messages that wait for one endpoint. */
public final class Inbox {

    private final UUID handle;
    private final long storedNext;
    private long next;

    /** The notices (Timer and Error messages) that this transaction has made for its own side, by sequence number. */
    private final Map<Long, Message> notices = new TreeMap<>();

    /** The sequence numbers of the stored notices that have been received or replaced. All are negative. */
    private final Set<Long> removedNotices = new TreeSet<>();

    Inbox(UUID handle, long nextReceive) {
        this.handle = handle;
        storedNext = nextReceive;
        next = nextReceive;
    }

    Inbox copy() {
        Inbox copy = new Inbox(handle, storedNext);
        copy.next = next;

        copy.notices.putAll(notices);
        copy.removedNotices.addAll(removedNotices);
        return copy;
    }

    public boolean hasConsumed(long sequence) {
        return sequence < 0 ? removedNotices.contains(sequence) : sequence < next;
    }

    public long next() {
        return next;
    }

    public boolean hasNotices() {
        return !notices.isEmpty();
    }

    void post(Message notice) {
        notices.put(notice.sequence(), notice);
    }

    /** Removes the Timer or Error with this number, whether it is stored or was posted in this transaction. */
    void removeNotice(long sequence) {
        notices.remove(sequence);
        removedNotices.add(sequence);
    }

    void consume(Message message) {
        if (message.sequence() < 0) {
            removeNotice(message.sequence());
        } else {
            next = message.sequence() + 1;
        }
    }

    /**
     * Reads the stored messages. The numbered ones that this transaction has consumed are skipped, and use no budget.
     */
    public List<Message> read(StoreTransaction store, Budget budget) {
        if (next == storedNext && removedNotices.isEmpty()) {
            return store.messages(Span.all(MessageBox.QUEUE, handle), budget);
        }
        List<Message> stored = new ArrayList<>(
                store.messages(new Span(MessageBox.QUEUE, handle, Long.MIN_VALUE, -1), Budget.of(Integer.MAX_VALUE)));
        stored.addAll(store.messages(new Span(MessageBox.QUEUE, handle, next, Long.MAX_VALUE), budget));
        return stored;
    }

    /**
     * The messages that RECEIVE may return: a Timer, then an Error, then the others from the next number up to a gap.
     */
    List<Message> deliverable(List<Message> stored) {
        List<Message> ready = new ArrayList<>(notices.values());
        long expected = next;
        for (Message message : stored) {
            if (message.sequence() == expected) {
                ready.add(message);
                expected++;
            } else if (message.sequence() < 0 && !removedNotices.contains(message.sequence())) {
                ready.add(message);
            }
        }
        ready.sort(Comparator.comparingLong(Message::sequence));
        return ready;
    }

    /** The span of the stored messages that have not been consumed, without a Timer or an Error. */
    public Span unread() {
        return new Span(MessageBox.QUEUE, handle, next, Long.MAX_VALUE);
    }

    /** As {@link #unread}, with the places of the Timer and Errors that have not been consumed. */
    public List<Span> unconsumed() {
        Stream<Span> places = LongStream.rangeClosed(Message.TIMER, Message.FAR_ERROR)
                .filter(sequence -> !hasConsumed(sequence))
                .mapToObj(sequence -> new Span(MessageBox.QUEUE, handle, sequence, sequence));
        return Stream.concat(places, Stream.of(unread())).toList();
    }

    /** Passes over messages that have been set aside. */
    public void skipTo(long sequence) {
        next = sequence;
    }

    void removeReceived(Removals removals, boolean retain) {
        if (next > storedNext) {
            removals.received(new Span(MessageBox.QUEUE, handle, storedNext, next - 1), retain);
        }
    }

    /** A Timer or Error is never retained, as its number can come again. */
    void writeTo(Changes changes, Removals removals, boolean retain) {
        removedNotices.forEach(
                sequence -> removals.received(new Span(MessageBox.QUEUE, handle, sequence, sequence), false));
        removeReceived(removals, retain);
        notices.values().forEach(notice -> changes.put().add(new Changes.Put(MessageBox.QUEUE, handle, notice)));
    }
}
