package dev.parley.engine.model;

import dev.parley.MessageKind;
import org.jspecify.annotations.Nullable;

/**
 * An endpoint and what surrounds it, all read in one snapshot.
 *
 * @param peer the far endpoint, if there is one
 * @param closing ERROR if the queue holds a message at {@link Message#FAR_ERROR}, else END_DIALOG if it holds one
 * @param parked whether its group is parked
 * @param plain null unless it is a plain message, for which the endpoint is only how the dialog API shows it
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
