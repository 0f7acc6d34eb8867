package dev.parley.engine.model;

import dev.parley.MessageKind;
import org.jspecify.annotations.Nullable;

/**
 * An endpoint with the state of its far side, its queue and its group, all read in one snapshot.
 *
 * @param peer the far endpoint, if there is one
 * @param closing ERROR if the queue holds a message at {@link Message#FAR_ERROR}, else END_DIALOG if it holds one
 * @param parked whether its group is parked
 * @param plain null for a dialog. For a plain message the endpoint is not stored, but derived from this
 */
public record StoredDialog(
        ConversationEndpoint endpoint,
        @Nullable Peer peer,
        @Nullable MessageKind closing,
        boolean parked,
        @Nullable PlainMessage plain) {

    public StoredDialog(
            ConversationEndpoint endpoint, @Nullable Peer peer, @Nullable MessageKind closing, boolean parked) {
        this(endpoint, peer, closing, parked, null);
    }

    public StoredDialog(PlainMessage plain, boolean parked) {
        this(plain.asEndpoint(), null, null, parked, plain);
    }

    /** The far endpoint, read without its lock. It has ended if its state is DISCONNECTED_OUTBOUND. */
    public record Peer(int service, boolean ended) {}
}
