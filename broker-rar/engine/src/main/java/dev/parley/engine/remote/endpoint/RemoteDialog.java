package dev.parley.engine.remote.endpoint;

import dev.parley.DialogState;
import dev.parley.engine.link.PeerFailure;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Handles;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.store.StoreTransaction;
import java.util.Optional;
import java.util.UUID;

/**
 * A remote dialog as the views show it, taken from its remote endpoint with no lock.
 *
 * @param ownSide the local endpoint, rebuilt so that it can be shown after the application has ended it
 * @param service the name of this side's service
 * @param broker the broker instance that the dialog names, or is pinned to
 * @param status why messages or acknowledgements wait
 */
public record RemoteDialog(
        ConversationEndpoint ownSide,
        String service,
        String contract,
        Optional<String> broker,
        Optional<String> status) {

    /** Finds the dialog by the handle of its local side. Empty if the far side is local too. */
    public static Optional<RemoteDialog> of(StoreTransaction store, UUID handle) {
        return store.peek(Handles.opposite(handle)).filter(RemoteEndpoint::is).flatMap(remote -> of(store, remote));
    }

    public static Optional<RemoteDialog> of(StoreTransaction store, StoredDialog stored) {
        return RemoteEndpoint.read(store, stored).map(remote -> {
            RemoteState state = remote.state();
            ConversationEndpoint.Terms far = remote.terms();
            ConversationEndpoint.Terms own = new ConversationEndpoint.Terms(
                    far.farHandle(),
                    far.handle(),
                    far.conversation(),
                    !far.initiator(),
                    state.ownService,
                    state.farService,
                    state.farBroker,
                    far.contract(),
                    far.priority(),
                    far.expiresAt(),
                    state.sealed);
            long acknowledged = remote.acknowledged().sequence();
            ConversationEndpoint ownSide = new ConversationEndpoint(
                    own,
                    far.handle(),
                    remote.isSending() ? DialogState.DISCONNECTED_OUTBOUND : DialogState.CLOSED,
                    new ConversationEndpoint.Counters(acknowledged, acknowledged, remote.stored()),
                    stored.endpoint().schedule());
            return new RemoteDialog(
                    ownSide,
                    far.farService(),
                    state.contract,
                    Optional.ofNullable(state.farBroker),
                    state.status().map(PeerFailure::reason));
        });
    }
}
