package dev.parley.engine.poison;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.model.Delivered;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Span;
import dev.parley.engine.model.StoredDialog;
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

    /** Where a dialog's messages are back after a rollback. */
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
     * @param since by the monotonic clock
     * @param alone whether it is a message that is to be tried alone
     * @param application whether an application message is among it
     */
    record FromQueue(long since, boolean alone, boolean application) {}

    /** Each with its count of deliveries, this one included. */
    private final List<Delivered> spans = new ArrayList<>();

    private final Map<UUID, Source> sources = new LinkedHashMap<>();
    private final Map<Integer, FromQueue> queues = new HashMap<>();
    private final Set<UUID> storedAttempts = new HashSet<>();
    private int count;
    private long pausedUntil = Long.MIN_VALUE;
    private boolean paced;
    private boolean shown;
    private boolean batch;
    private int mostFailures;

    public ConsumedMessages copy() {
        ConsumedMessages copy = new ConsumedMessages();
        copy.restore(this);
        return copy;
    }

    /** The sources stay, as their groups are still held. */
    public void restore(ConsumedMessages earlier) {
        spans.clear();
        spans.addAll(earlier.spans);
        count = earlier.count;
        queues.clear();
        queues.putAll(earlier.queues);
    }

    /** What has been consumed since that copy was made. */
    public List<Delivered> since(ConsumedMessages earlier) {
        int shared = earlier.spans.size();
        List<Delivered> later = new ArrayList<>(spans.subList(shared, spans.size()));
        if (shared > 0 && !spans.get(shared - 1).equals(earlier.spans.get(shared - 1))) {
            Delivered grown = spans.get(shared - 1);
            long first = earlier.spans.get(shared - 1).messages().last() + 1;
            later.add(new Delivered(
                    new Span(
                            MessageBox.QUEUE,
                            grown.messages().handle(),
                            first,
                            grown.messages().last()),
                    grown.count()));
        }
        return later;
    }

    /** {@code deliveries} includes this one. */
    public void add(HeldDialog dialog, Message message, int deliveries) {
        long sequence = message.sequence();
        mostFailures = Math.max(mostFailures, message.failures().count());
        UUID handle = dialog.terms().handle();
        sources.putIfAbsent(handle, Source.of(dialog));
        Span span = new Span(MessageBox.QUEUE, handle, sequence, sequence);
        Delivered previous = spans.isEmpty() ? null : spans.get(spans.size() - 1);
        if (previous != null
                && previous.count() == deliveries
                && previous.messages().isFollowedBy(span)) {
            spans.set(spans.size() - 1, new Delivered(previous.messages().through(span), deliveries));
        } else {
            spans.add(new Delivered(span, deliveries));
        }
        count++;
    }

    /** By the queues' ids. */
    Map<Integer, FromQueue> queues() {
        return queues;
    }

    /** The dialogs for which an attempt was stored before it was made. */
    Set<UUID> storedAttempts() {
        return storedAttempts;
    }

    /** Notes that a listener or a JMS consumer receives, whose attempts have pauses between them by default. */
    void markPaced() {
        paced = true;
    }

    boolean isPaced() {
        return paced;
    }

    /** Notes that a message was received before its pause was over, which is at this monotonic time. */
    void markEarly(long until) {
        pausedUntil = Math.max(pausedUntil, until);
    }

    boolean wereEarly() {
        return pausedUntil != Long.MIN_VALUE;
    }

    long pausedUntil() {
        return pausedUntil;
    }

    /** Notes that a statement has returned, so that the application may have seen what was consumed. */
    public void markShown() {
        shown |= count > 0;
    }

    /** Notes that what has been consumed so far is a listener's delivery. */
    public void markDelivery() {
        batch = count > 1;
    }

    /** Whether the delivery could have been smaller. What the listener received by itself does not count. */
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
