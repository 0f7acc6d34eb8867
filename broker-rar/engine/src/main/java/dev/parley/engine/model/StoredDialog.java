package dev.parley.engine.model;

import dev.parley.MessageKind;
import org.jspecify.annotations.Nullable;

/**
 * An endpoint and what surrounds it, all read in one snapshot.
 *
 * @param peer the far endpoint, if there is one
 * @param closing ERROR if the queue holds a message at {@link Message#FAR_ERROR}, else END_DIALOG if it holds one
 * @param parked whether its group has a {@link Note.Kind#PARKED} note
 */
public record StoredDialog(
        ConversationEndpoint endpoint,
        @Nullable Peer peer,
        @Nullable MessageKind closing,
        boolean parked) {

    /** The far endpoint, read without its lock. It has ended if its state is DISCONNECTED_OUTBOUND. */
    public record Peer(int service, boolean ended) {}
}
