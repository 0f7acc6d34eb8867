package dev.parley.admin;

import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/** A dead letter, a skipped message, or the poison message of a parked group. */
public interface FailedMessage {

    /** Where a failed message is kept. */
    enum Place {
        /** It waits for the service {@code DLQ}. */
        DEAD_LETTER,
        /** It is among {@link BrokerViews#skippedMessages()}. */
        SKIPPED,
        /** It is still in its queue, and holds up its group. */
        PARKED
    }

    /** Names the message to {@link BrokerViews#message} and {@link BrokerRepairs#resend}. */
    UUID id();

    /** Where it is kept. */
    Place place();

    /** As {@link FailureGroup#queue()}. */
    Optional<String> queue();

    /** The service or subscription that it was meant for. Empty for a message that an application has sent to {@code DLQ}. */
    String service();

    /** Its dialog's id on both sides. Empty for a one-way message. */
    Optional<UUID> conversationId();

    /** The name of its message type. */
    String type();

    /** When it was set aside, or its group was parked. */
    Instant failedAt();

    /** The innermost exception of the failure, or the error of its dialog. */
    String rootCause();

    /** As {@link FailureGroup#causeId()}. */
    String causeId();
}
