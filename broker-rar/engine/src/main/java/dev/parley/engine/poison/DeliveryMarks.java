package dev.parley.engine.poison;

import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.dialog.HeldPlainMessage;
import dev.parley.engine.model.Delivered;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Span;
import dev.parley.engine.store.Claim;
import dev.parley.engine.store.Claimed;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.work.Candidate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Marks what one transaction consumes as delivered, before the application sees it: see {@link DeliveryCounts}.
 *
 * <p>A claim marks its first message in advance, which saves the usual delivery a round trip.
 */
public final class DeliveryMarks {

    /** Storing this count only clears a mark. */
    static final int NO_DELIVERY = 0;

    private final StoreTransaction store;
    private final DeliveryCounts counts;

    /** The messages that have been marked and not consumed, with the counts that they are to have. */
    private final List<Delivered> inAdvance = new ArrayList<>();

    /**
     * Messages that are back in their queues, but whose counts cannot be stored while this transaction has them locked.
     */
    private final List<Delivered> returned = new ArrayList<>();

    /**
     * The dialogs whose messages an END or a MOVE has written. After a rollback, such a
     * write looks like a mark, which must be cleared.
     */
    private final List<HeldDialog> rewritten = new ArrayList<>();

    /** The last mark that this transaction has set in each dialog. */
    private final Map<UUID, Long> ownMarks = new HashMap<>();

    private final Deque<Delivered> takenBack = new ArrayDeque<>(0);

    public DeliveryMarks(StoreTransaction store, DeliveryCounts counts) {
        this.store = store;
        this.counts = counts;
    }

    public @Nullable Claimed claim(Claim claim) {
        Claimed claimed = store.claimToDeliver(claim);
        if (claimed != null && claimed.firstMarked()) {
            Message first = claimed.messages().get(0);
            inAdvance.add(new Delivered(
                    new Span(
                            MessageBox.QUEUE, claimed.dialog().endpoint().handle(), first.sequence(), first.sequence()),
                    NO_DELIVERY));
        }
        return claimed;
    }

    public void markDelivered(List<Candidate> candidates) {
        counts.countOthersMarks(candidates);
        List<Span> unmarked = new ArrayList<>();
        for (Candidate candidate : candidates) {
            Span span = candidate.span();
            if (inAdvance.removeIf(marked -> marked.messages().equals(span))) {
                continue;
            }
            Span previous = unmarked.isEmpty() ? null : unmarked.get(unmarked.size() - 1);
            if (previous != null && previous.isFollowedBy(span)) {
                unmarked.set(unmarked.size() - 1, previous.through(span));
            } else {
                unmarked.add(span);
            }
        }
        if (!unmarked.isEmpty()) {
            mark(unmarked);
        }
    }

    void mark(List<Span> messages) {
        long mark = store.markDelivered(messages);
        if (mark != 0) {
            messages.forEach(span -> ownMarks.put(span.handle(), mark));
        }
    }

    /** Call before {@link #writing} or {@link #rollingBack}, for the messages that were acquired and stay in their queues. */
    void leaving(List<Delivered> messages) {
        for (Delivered message : messages) {
            Span span = message.messages();
            inAdvance.add(new Delivered(span, message.count(), ownMarks.getOrDefault(span.handle(), 0L)));
        }
    }

    /** For a message that a rollback to a savepoint has put back. Such a rollback goes from the last to the first. */
    void takenBack(Delivered message) {
        Delivered later = takenBack.peekFirst();
        if (later != null
                && later.count() == message.count()
                && message.messages().isFollowedBy(later.messages())) {
            takenBack.removeFirst();
            takenBack.addFirst(new Delivered(message.messages().through(later.messages()), message.count()));
        } else {
            takenBack.addFirst(message);
        }
    }

    /** Call after a rollback to a savepoint. */
    public void rolledBackToSavepoint() {
        putBack(List.copyOf(takenBack));
        takenBack.clear();
    }

    /** For messages that are back in their queues while this transaction still has them locked. */
    private void putBack(List<Delivered> messages) {
        returned.addAll(messages);
        counts.putBack(messages);
    }

    /** Call before the changes to these dialogs go to the store. */
    void writing(Collection<HeldDialog> dialogs) {
        List<UUID> updated = new ArrayList<>();
        for (HeldDialog dialog : dialogs) {
            if (dialog instanceof HeldPlainMessage plain && plain.isMoved() && !plain.isEnded()) {
                rewritten.add(plain);
                updated.add(plain.terms().handle());
            } else if (dialog.isMoved() || (dialog.stored() != null && dialog.isEnded())) {
                rewritten.add(dialog);
            }
        }
        if (!updated.isEmpty()) {
            // Updating a plain message counts its mark as a delivery, also one that this node knows to be none.
            counts.store(updated);
        }
        putBack(inAdvance);
        inAdvance.clear();
    }

    /** Call before a rollback frees the locks. */
    public void rollingBack() {
        List<Delivered> undelivered = new ArrayList<>(inAdvance);
        inAdvance.clear();
        rewritten.stream()
                .flatMap(dialog -> dialog.inbox().unconsumed().stream())
                .forEach(span -> undelivered.add(new Delivered(span, NO_DELIVERY)));
        returned.addAll(undelivered);
        counts.putBackLocked(undelivered);
    }

    /**
     * Call when the transaction is over. The store can then take the counts that it had to skip because of the locks.
     */
    public void finished() {
        counts.putBack(returned);
    }
}
