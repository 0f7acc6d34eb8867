package dev.parley.engine.remote;

import dev.parley.DialogState;
import dev.parley.engine.store.Endpoint;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoredDialog;
import java.util.Optional;
import java.util.UUID;

/**
 * What a stand-in knows of a remote dialog, for the views. It is read with no lock.
 *
 * @param remains this side's endpoint as it would be, for when the application has ended it
 * @param service the name of this side's service
 * @param broker the broker instance that the dialog names, or is pinned to
 * @param status why messages or acknowledgements wait
 */
public record FarSide(
        Endpoint remains, String service, String contract, Optional<String> broker, Optional<String> status) {

    /** By the handle of this side. Empty for a local dialog. */
    public static Optional<FarSide> of(StoreTransaction store, UUID handle) {
        return store.peek(Handles.opposite(handle)).filter(StandIn::is).flatMap(standIn -> of(store, standIn));
    }

    public static Optional<FarSide> of(StoreTransaction store, StoredDialog stored) {
        return StandIn.read(store, stored).map(standIn -> {
            LinkState state = standIn.state();
            Endpoint.Terms far = standIn.terms();
            Endpoint.Terms own = new Endpoint.Terms(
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
            long acknowledged = standIn.acknowledged().sequence();
            Endpoint remains = new Endpoint(
                    own,
                    far.handle(),
                    standIn.isSending() ? DialogState.DISCONNECTED_OUTBOUND : DialogState.CLOSED,
                    new Endpoint.Counters(acknowledged, acknowledged, standIn.stored()),
                    stored.endpoint().schedule());
            return new FarSide(
                    remains, far.farService(), state.contract, Optional.ofNullable(state.farBroker), state.status());
        });
    }
}
