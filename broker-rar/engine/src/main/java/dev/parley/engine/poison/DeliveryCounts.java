package dev.parley.engine.poison;

import dev.parley.BrokerException;
import dev.parley.engine.model.Delivered;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.Span;
import dev.parley.engine.node.MonotonicClock;
import dev.parley.engine.store.Store;
import dev.parley.engine.work.Candidate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows how often each message has been delivered, so that its count rises on whichever node gets it next. Thread-safe.
 *
 * <p>Recording a failure also stores the count. The count of any other rollback waits here for the sweeper, so that it
 * costs the application no write and survives an outage of the store. Until either is stored, other nodes see the
 * message's mark, which stands for one more delivery.
 */
public final class DeliveryCounts {

    private static final Logger LOG = LoggerFactory.getLogger(DeliveryCounts.class);

    /** How long to wait for another node to count its rollback. A node that has died never does. */
    private static final long GRACE_MILLIS = 2_000;

    /**
     * How long an entry stays after it is stored. A reader may have read the message just before, and still needs the
     * count.
     */
    private static final long KEPT_MILLIS = 10_000;

    private static final int MOST_MARKS = 10_000;
    private static final int STORED_AT_ONCE = 1_000;

    /** A count of deliveries that this node has made. */
    private static final class Entry {
        final Delivered delivered;

        /** The store would skip the messages, as a transaction still has them locked. */
        final boolean locked;

        volatile @Nullable Long storedAt;

        Entry(Delivered delivered, boolean locked) {
            this.delivered = delivered;
            this.locked = locked;
        }

        boolean covers(long sequence) {
            return delivered.messages().first() <= sequence
                    && sequence <= delivered.messages().last();
        }

        boolean isWithin(Span span) {
            return span.first() <= delivered.messages().first()
                    && delivered.messages().last() <= span.last();
        }

        /**
         * Whether this count supersedes the one that was read, and its mark. Once any node has stored the count, a mark is from
         * a later delivery. A dialog's Timers share one key, so a Timer with a lower count may be a new one.
         */
        boolean isNewerThan(Message read) {
            if (delivered.count() == DeliveryMarks.NO_DELIVERY) {
                return storedAt == null
                        && delivered.answersFor(read.deliveries().mark());
            }
            return delivered.count() > read.storedDeliveries()
                    && (storedAt == null || read.sequence() != Message.TIMER);
        }

        boolean wasStoredBefore(long time) {
            Long at = storedAt;
            return at != null && at < time;
        }
    }

    private final Store store;
    private final MonotonicClock clock;
    private final CrashSuspects crashSuspects;

    /** The entries by dialog handle. A list is replaced, never changed. */
    private final Map<UUID, List<Entry>> entries = new ConcurrentHashMap<>();

    /** The messages of rollbacks that have not been judged yet, and those that are kept for a consumer. */
    private final Map<Object, List<Delivered>> unsettled = new ConcurrentHashMap<>();

    /** When this node first found the group of each recent mark of another node free. */
    private final Map<Long, Long> marksSeen = new LinkedHashMap<>();

    public DeliveryCounts(Store store, MonotonicClock clock, CrashSuspects crashSuspects) {
        this.store = store;
        this.clock = clock;
        this.crashSuspects = crashSuspects;
    }

    /** How often the message was, or may have been, delivered before. */
    public int earlier(Candidate candidate) {
        Message message = candidate.message();
        int stored = message.storedDeliveries();
        int known = ownEntry(candidate)
                .map(entry -> Math.max(stored, entry.delivered.count()))
                .orElse(message.deliveries().isMarked() ? stored + 1 : stored);
        return crashSuspects.mayHaveBeenDelivered(message)
                ? Math.max(known, message.failures().count() + 1)
                : known;
    }

    /** Whether another node has received the message, and has not counted that delivery. */
    boolean hasOthersMark(Candidate candidate) {
        return candidate.message().deliveries().isMarked()
                && ownEntry(candidate).isEmpty();
    }

    /** Call when the message's group was free. The wait for a mark's node runs from here, however long that node held the group. */
    void foundFree(Candidate candidate) {
        long mark = candidate.message().deliveries().mark();
        if (hasOthersMark(candidate) && !store.isOldMark(mark)) {
            recordSeen(mark);
        }
    }

    /** Whether another node has just let go of the message, and may be about to store its failure or to lock it again. */
    boolean isBeingCountedElsewhere(Candidate candidate) {
        return hasOthersMark(candidate)
                && wasSeenLately(candidate.message().deliveries().mark());
    }

    /** Stores no count of these messages until the result is run, as that would clear their marks. */
    Runnable keepMarks(List<Delivered> messages) {
        Object key = new Object();
        unsettled.put(key, messages);
        return () -> unsettled.remove(key);
    }

    /** Call when a message that was kept is locked again. Its new mark must not be cleared. */
    void markedAgain(Span message) {
        remove(
                message.handle(),
                entry -> entry.isWithin(message) && entry.delivered.count() == DeliveryMarks.NO_DELIVERY);
    }

    /** Stores the deliveries that other nodes have left uncounted, as a new mark is about to replace theirs. */
    void countOthersMarks(List<Candidate> candidates) {
        List<Delivered> marked = candidates.stream()
                .filter(this::hasOthersMark)
                .map(candidate ->
                        new Delivered(candidate.span(), candidate.message().storedDeliveries() + 1))
                .toList();
        try {
            if (!marked.isEmpty()) {
                store.countDeliveries(marked);
            }
        } catch (BrokerException e) {
            LOG.debug("Another node's delivery is counted together with this one.", e);
        }
    }

    public void rolledBack(ConsumedMessages consumed) {
        if (consumed.count() > 0) {
            unsettled.put(consumed, consumed.delivered());
        }
    }

    /** Call when a rollback has been judged. {@code stored} says whether recording a failure has stored the counts. */
    void settled(ConsumedMessages consumed, boolean stored) {
        if (!stored) {
            putBack(consumed.delivered());
        }
        unsettled.remove(consumed);
    }

    /** Keeps the counts of messages that are back in their queues, until the sweeper stores them. */
    public void putBack(List<Delivered> messages) {
        add(messages, false);
    }

    /** As {@link #putBack}, but the counts are not stored until that has been called for the same messages. */
    void putBackLocked(List<Delivered> messages) {
        add(messages, true);
    }

    private void add(List<Delivered> messages, boolean locked) {
        for (Delivered delivered : messages) {
            entries.merge(delivered.messages().handle(), List.of(new Entry(delivered, locked)), (old, added) -> {
                List<Entry> all = new ArrayList<>(added);
                old.stream()
                        .filter(entry ->
                                !entry.isWithin(delivered.messages()) || entry.delivered.count() > delivered.count())
                        .forEach(all::add);
                return all;
            });
        }
    }

    /**
     * Forgets the counts of messages that have left their queues, as a later Timer has the same key as an earlier one.
     */
    void forget(List<Delivered> messages) {
        if (!entries.isEmpty()) {
            messages.stream()
                    .map(Delivered::messages)
                    .forEach(span -> remove(span.handle(), entry -> entry.isWithin(span)));
        }
    }

    /** Stores all counts as the broker closes. Returns whether that succeeded. */
    public boolean storeAll() {
        unsettled.values().forEach(this::putBack);
        unsettled.clear();
        return store();
    }

    /** Stores the waiting counts. Called by the sweeper. Returns false if the store has failed. */
    public boolean store() {
        long now = clock.millis();
        entries.keySet().forEach(handle -> remove(handle, entry -> entry.wasStoredBefore(now - KEPT_MILLIS)));
        return store(entries.keySet());
    }

    /** Stores the waiting counts of these dialogs. Returns false if the store has failed. */
    boolean store(Collection<UUID> dialogs) {
        // Storing a count clears the mark. So a dialog with an unjudged rollback is skipped, as only the mark shows
        // that delivery.
        Set<UUID> later = unsettled.values().stream()
                .flatMap(List::stream)
                .map(delivered -> delivered.messages().handle())
                .collect(Collectors.toSet());
        List<Entry> waiting = dialogs.stream()
                .filter(handle -> !later.contains(handle))
                .flatMap(handle -> entries.getOrDefault(handle, List.of()).stream())
                .filter(entry -> entry.storedAt == null && !entry.locked)
                .toList();
        try {
            for (int from = 0; from < waiting.size(); from += STORED_AT_ONCE) {
                List<Entry> page = waiting.subList(from, Math.min(waiting.size(), from + STORED_AT_ONCE));
                store.countDeliveries(
                        page.stream().map(entry -> entry.delivered).toList());
                long storedAt = clock.millis();
                page.forEach(entry -> entry.storedAt = storedAt);
            }
            return true;
        } catch (BrokerException e) {
            LOG.debug("The counts of some deliveries are stored later.", e);
            return false;
        }
    }

    /**
     * This node's count for the message, if it is newer than the one that was read. It includes any marked delivery.
     */
    private Optional<Entry> ownEntry(Candidate candidate) {
        List<Entry> ofDialog = entries.get(candidate.dialog().terms().handle());
        return ofDialog == null
                ? Optional.empty()
                : ofDialog.stream()
                        .filter(entry ->
                                entry.covers(candidate.message().sequence()) && entry.isNewerThan(candidate.message()))
                        .max(Comparator.comparingInt(entry -> entry.delivered.count()));
    }

    private synchronized void recordSeen(long mark) {
        marksSeen.putIfAbsent(mark, clock.millis());
        if (marksSeen.size() > MOST_MARKS) {
            marksSeen.remove(marksSeen.keySet().iterator().next());
        }
    }

    private synchronized boolean wasSeenLately(long mark) {
        Long seenAt = marksSeen.get(mark);
        return seenAt != null && clock.millis() - seenAt < GRACE_MILLIS;
    }

    private void remove(UUID handle, Predicate<Entry> gone) {
        entries.computeIfPresent(handle, (unused, old) -> {
            List<Entry> left = old.stream().filter(gone.negate()).toList();
            return left.isEmpty() ? null : left;
        });
    }
}
