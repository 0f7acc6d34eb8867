package dev.parley.admin;

import java.time.Instant;
import java.util.UUID;

/** A message that was never received, and that is kept whole until an operator discards it. */
public interface SkippedMessage extends MessageContent {

    /** Identifies this record. */
    UUID id();

    /** The handle of the side that it was meant for, which may have ended since. */
    UUID dialog();

    /** Identifies its dialog on both sides. */
    UUID conversationId();

    /** The name of the service that it was meant for. */
    String service();

    /** The name of the service that sent it. */
    String farService();

    /** The name of its dialog's contract. */
    String contract();

    /** When it was taken out. */
    Instant skippedAt();

    /** Why it was taken out. */
    SetAsideReason reason();

    /** The innermost exception of the failure that led to this, or the error of its dialog. */
    String rootCause();
}
