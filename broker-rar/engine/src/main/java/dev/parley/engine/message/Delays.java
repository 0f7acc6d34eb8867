package dev.parley.engine.message;

import dev.parley.OutgoingMessage;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.Message;
import java.time.Duration;
import java.time.Instant;

/** When a delayed message or a reminder is due, in epoch milliseconds. */
public final class Delays {

    /** The longest delay, timer or lifetime: as many seconds as T-SQL's int holds. */
    public static final Duration LONGEST = Duration.ofSeconds(Integer.MAX_VALUE);

    /** Holds a message in its dialog's transmission queue until this time. */
    private static final String NOT_BEFORE = "JMS_SSB_NotBefore";

    private Delays() {}

    /** 0 if the message has no delay, or its time has passed. */
    public static long dueAt(OutgoingMessage message, long now) {
        Duration delay = message.delay()
                .or(() -> message.deliveryTime().map(time -> Duration.between(Instant.ofEpochMilli(now), time)))
                .orElse(Duration.ZERO);
        if (delay.compareTo(LONGEST) > 0) {
            throw ArgumentChecks.invalid(
                    "A delay of " + delay.toDays() + " days is out of range. Give at most 68 years.");
        }
        // Rounded up, so that nothing arrives early.
        return delay.isNegative() || delay.isZero()
                ? 0
                : now + delay.plusNanos(999_999).toMillis();
    }

    /** For a message on a dialog. */
    public static OutgoingMessage heldUntil(OutgoingMessage message, long time) {
        return message.withHeader(NOT_BEFORE, time);
    }

    /** For a stored message, whose delay a replay is to keep. */
    public static Message heldUntil(Message message, long time) {
        return message.with(Envelope.edit(message.content(), headers -> headers.put(NOT_BEFORE, time)));
    }

    /** A message's content as its receiver gets it, with no trace of {@link #heldUntil}. */
    public static Content released(Content content) {
        if (notBefore(content) == 0) {
            return content;
        }
        return Envelope.edit(content, headers -> headers.remove(NOT_BEFORE));
    }

    /** The reverse of {@link #heldUntil}; 0 for any other message. */
    public static long notBefore(Message message) {
        return notBefore(message.content());
    }

    public static long notBefore(Content content) {
        // An envelope of one byte has no headers.
        return content.envelope().length > 1 && Envelope.of(content).headers().get(NOT_BEFORE) instanceof Long time
                ? time
                : 0;
    }
}
