package dev.parley.engine.model;

import dev.parley.MessageKind;
import dev.parley.Validation;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A message in a queue or in the transmission queue. Its key is its box, its dialog's handle and its sequence number.
 *
 * @param arrival grows with the time of arrival; given by the store, and 0 until then
 */
public record Message(
        long sequence,
        Label label,
        Content content,
        long enqueuedAt,
        long arrival,
        Failures failures,
        Deliveries deliveries) {

    // A Timer and the two Errors have negative sequence numbers, so they overtake other messages. Each number has one
    // writer, so two transactions never insert the same key.
    public static final long TIMER = -3;
    public static final long OWN_ERROR = -2;
    public static final long FAR_ERROR = -1;

    /** What sort of message it is. The type is kept by name, as it can outlive its definition. */
    public record Label(MessageKind kind, String type, Validation validation) {}

    /** The rollbacks counted against a message, and the time and cause of the last one. */
    public record Failures(int count, long lastAt, @Nullable String lastCause) {

        public static final Failures NONE = new Failures(0, 0, null);

        /** The innermost exception of the last failure, without its stack trace. */
        public String rootCause() {
            return FailureText.rootCause(Objects.toString(lastCause, ""));
        }
    }

    /**
     * What the store knows of a message's earlier deliveries, whether or not they were counted as failures.
     *
     * @param count how many have been stored
     * @param mark identifies a transaction that has received the message since the count was stored, or is 0: see
     *     {@code StoreTransaction.markDelivered}. An offer does not show it
     */
    public record Deliveries(int count, long mark) {

        public static final Deliveries NONE = new Deliveries(0, 0);

        public boolean isMarked() {
            return mark != 0;
        }
    }

    /** A message that has not been stored yet. */
    public Message(long sequence, Label label, Content content, long enqueuedAt) {
        this(sequence, label, content, enqueuedAt, 0, Failures.NONE, Deliveries.NONE);
    }

    public Message with(Content other) {
        return new Message(sequence, label, other, enqueuedAt, arrival, failures, deliveries);
    }

    public Message withMark(long mark) {
        return new Message(
                sequence, label, content, enqueuedAt, arrival, failures, new Deliveries(deliveries.count(), mark));
    }

    public MessageKind kind() {
        return label.kind();
    }

    /**
     * The stored count of deliveries. It is at least the count of failures, as a crash can keep a delivery from being
     * stored.
     */
    public int storedDeliveries() {
        return Math.max(deliveries.count(), failures.count());
    }
}
