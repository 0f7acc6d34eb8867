package dev.parley.admin;

import java.time.Instant;
import java.util.UUID;

/** A poison message that its dialog has gone on, or been ended, without. */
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
}
