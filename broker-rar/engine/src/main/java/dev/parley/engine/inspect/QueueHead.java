package dev.parley.engine.inspect;

import dev.parley.MessageKind;
import java.util.UUID;

/**
 * The message of a dialog that is next to be received.
 *
 * @param failures how often it has been rolled back
 * @param enqueuedAt in epoch milliseconds
 */
public record QueueHead(
        UUID dialog, UUID group, long sequence, MessageKind kind, String type, int failures, long enqueuedAt) {

    /** Whether the message is an EndDialog or an Error. */
    public boolean endsDialog() {
        return kind == MessageKind.END_DIALOG || kind == MessageKind.ERROR;
    }
}
