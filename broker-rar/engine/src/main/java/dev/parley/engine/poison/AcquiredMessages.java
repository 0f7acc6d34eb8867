package dev.parley.engine.poison;

import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.model.Delivered;
import dev.parley.engine.model.Span;
import dev.parley.engine.undo.UndoLog;
import dev.parley.engine.work.Candidate;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * The messages that one transaction has handed to a remote consumer, and whose outcome it has yet to hear. They are
 * locked and not consumed, so the transaction's end leaves them in their queues. It gets no later message of their groups.
 */
public final class AcquiredMessages {
    /**
     * One of them, without its body.
     *
     * @param deliveries how often it may have been delivered, this time included
     */
    public record Acquired(Candidate candidate, int deliveries) {
        public Span span() {
            return candidate.span();
        }

        public UUID group() {
            return candidate.dialog().group();
        }

        /** The same message, in a later transaction's view of its dialog. */
        public Acquired in(HeldDialog dialog) {
            return new Acquired(new Candidate(dialog, candidate.message()), deliveries);
        }

        Delivered asDelivered() {
            return new Delivered(span(), deliveries);
        }
    }

    private final UndoLog undo;
    private final Map<Span, Acquired> messages = new LinkedHashMap<>();
    private final Set<UUID> groups = new HashSet<>();
    private final Set<Span> uncounted = new HashSet<>();
    private boolean used;

    AcquiredMessages(UndoLog undo) {
        this.undo = undo;
    }

    /** The oldest first. */
    public List<Acquired> all() {
        return List.copyOf(messages.values());
    }

    public boolean isEmpty() {
        return messages.isEmpty();
    }

    public Optional<Acquired> find(Span message) {
        return Optional.ofNullable(messages.get(message));
    }

    public boolean hasGroup(UUID group) {
        return groups.contains(group);
    }

    /** Keeps the transaction's end from counting this delivery. */
    public void uncount(Span message) {
        uncounted.add(message);
    }

    /** Whether the transaction has acquired a message at any time. */
    boolean isUsed() {
        return used;
    }

    void add(Acquired message) {
        used = true;
        undo.put(messages, message.span(), message);
        undo.add(groups, message.group());
    }

    void remove(Acquired message) {
        messages.remove(message.span());
        undo.onRollback(() -> messages.put(message.span(), message));
        undo.remove(groups, message.group());
    }

    /** Empties it as the transaction ends, and returns the counts that the messages have from now on. */
    List<Delivered> takeAll() {
        List<Delivered> counts = messages.values().stream()
                .map(message -> uncounted.contains(message.span())
                        ? new Delivered(message.span(), DeliveryMarks.NO_DELIVERY)
                        : message.asDelivered())
                .toList();
        messages.clear();
        groups.clear();
        return counts;
    }
}
