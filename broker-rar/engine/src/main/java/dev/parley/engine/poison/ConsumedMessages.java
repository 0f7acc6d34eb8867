package dev.parley.engine.poison;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.model.Delivered;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Span;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.undo.UndoLog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Which messages one transaction has consumed, so that a rollback can be counted against them. Keeps no bodies. */
public final class ConsumedMessages {

    /** The group and service in which a dialog's messages are after a rollback, which also undoes a MOVE. */
    public record Source(UUID group, int service) {

        static Source of(HeldDialog dialog) {
            StoredDialog stored = dialog.stored();
            return new Source(
                    stored == null ? dialog.group() : stored.endpoint().group(),
                    dialog.terms().service());
        }
    }

    /**
     * What has been received from one queue.
     *
     * @param since when the first message was received, by the monotonic clock
     * @param alone whether that message must be tried alone
     * @param application whether an application message is among it
     */
    record FromQueue(long since, boolean alone, boolean application) {}

    /** The consumed messages. Each count of deliveries includes this one. */
    private final List<Delivered> spans = new ArrayList<>();

    private final Map<UUID, Source> sources = new LinkedHashMap<>();
    private final Map<Integer, FromQueue> queues = new HashMap<>();
    private final Set<UUID> storedAttempts = new HashSet<>();
    private final List<Source> newSources = new ArrayList<>();
    private final UndoLog undo;
    private final AcquiredMessages acquired;
    private int count;
    private long pausedUntil = Long.MIN_VALUE;
    private boolean paced;
    private boolean shown;
    private boolean batch;
    private int mostFailures;

    ConsumedMessages(UndoLog undo) {
        this.undo = undo;
        acquired = new AcquiredMessages(undo);
    }

    /** The messages that the transaction may yet consume. */
    public AcquiredMessages acquired() {
        return acquired;
    }

    /** A rollback to a savepoint takes the message back, but keeps its source, as the group is still locked. */
    void add(HeldDialog dialog, Message message, int deliveries) {
        long sequence = message.sequence();
        mostFailures = Math.max(mostFailures, message.failures().count());
        UUID handle = dialog.terms().handle();
        addSource(dialog);
        Span span = new Span(MessageBox.QUEUE, handle, sequence, sequence);
        Delivered previous = spans.isEmpty() ? null : spans.get(spans.size() - 1);
        if (previous != null
                && previous.count() == deliveries
                && previous.messages().isFollowedBy(span)) {
            spans.set(spans.size() - 1, new Delivered(previous.messages().through(span), deliveries));
            undo.onRollback(() -> spans.set(spans.size() - 1, previous));
        } else {
            undo.append(spans, new Delivered(span, deliveries));
        }
        count++;
        undo.onRollback(() -> count--);
    }

    void addSource(HeldDialog dialog) {
        if (sources.putIfAbsent(dialog.terms().handle(), Source.of(dialog)) == null) {
            newSources.add(Source.of(dialog));
        }
    }

    void receivedFrom(int queue, FromQueue received) {
        undo.put(queues, queue, received);
    }

    /** The sources that have been added since the last call. */
    List<Source> takeNewSources() {
        List<Source> taken = List.copyOf(newSources);
        newSources.clear();
        return taken;
    }

    /** What has been received from each queue, by queue id. */
    Map<Integer, FromQueue> queues() {
        return queues;
    }

    /** The dialogs for which an attempt was stored before it was made. */
    Set<UUID> storedAttempts() {
        return storedAttempts;
    }

    /**
     * Records that the receiver is a listener or a JMS consumer. These are <em>paced</em>: they pause between attempts
     * by default.
     */
    void markPaced() {
        paced = true;
    }

    boolean isPaced() {
        return paced;
    }

    /** Records that a message was received before its retry pause was over. The pause ends at this monotonic time. */
    void markEarly(long until) {
        pausedUntil = Math.max(pausedUntil, until);
    }

    boolean wereEarly() {
        return pausedUntil != Long.MIN_VALUE;
    }

    long pausedUntil() {
        return pausedUntil;
    }

    /** Records that a statement has returned, so that the application may have seen what was consumed. */
    public void markShown() {
        shown |= count > 0;
    }

    /** Records that what has been consumed so far is a listener's delivery. */
    public void markDelivery() {
        batch = count > 1;
    }

    /** Whether the listener's delivery had several messages. What the listener itself received later does not count. */
    boolean isBatch() {
        return batch;
    }

    /** The highest count of failures that one of the messages had when it was received. */
    int mostFailures() {
        return mostFailures;
    }

    public int count() {
        return count;
    }

    public List<Span> spans() {
        return spans.stream().map(Delivered::messages).toList();
    }

    /** The messages and how often each has been delivered. This time counts only if the application may have seen it. */
    public List<Delivered> delivered() {
        return shown
                ? spans
                : spans.stream()
                        .map(span -> new Delivered(span.messages(), span.count() - 1))
                        .toList();
    }

    public Source sourceOf(UUID handle) {
        return requireNonNull(sources.get(handle));
    }

    public Set<Source> sources() {
        return new LinkedHashSet<>(sources.values());
    }
}
