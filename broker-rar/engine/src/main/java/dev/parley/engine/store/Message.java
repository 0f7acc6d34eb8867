package dev.parley.engine.store;

import dev.parley.MessageKind;
import dev.parley.Validation;
import org.jspecify.annotations.Nullable;

/**
 * A message in a queue or in the transmission queue. Its key is its box, its dialog's handle and its sequence number.
 *
 * @param arrival grows with the time of arrival; given by the store, and 0 until then
 */
public record Message(long sequence, Label label, Content content, long enqueuedAt, long arrival, Failures failures) {

    // Negative numbers sort first, which is how these overtake. Each has one writer, so arrivals never collide.
    public static final long TIMER = -3;
    public static final long OWN_ERROR = -2;
    public static final long FAR_ERROR = -1;

    /** What sort of message it is. The type is kept by name, as it can outlive its definition. */
    public record Label(MessageKind kind, String type, Validation validation) {}

    /** The rollbacks counted against a message, and the time and cause of the last one. */
    public record Failures(int count, long lastAt, @Nullable String lastCause) {

        public static final Failures NONE = new Failures(0, 0, null);
    }

    /** A message that has not been stored yet. */
    public Message(long sequence, Label label, Content content, long enqueuedAt) {
        this(sequence, label, content, enqueuedAt, 0, Failures.NONE);
    }

    public MessageKind kind() {
        return label.kind();
    }
}
