package dev.parley.engine.remote;

import dev.parley.DialogError;
import dev.parley.engine.Engine;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.store.Message;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Makes the parcels of one dialog. What is missing for its security is thrown as a {@link HeldUpException}. */
final class Letters {
    private final StandIn standIn;
    private final Label label;
    private final @Nullable Seal seal;
    private final byte[] credentials;
    private final long now;

    /** {@code earlier} are the credentials that this dialog's last parcels had, which are dear to make. */
    Letters(Engine engine, StandIn standIn, @Nullable String toBroker, byte[] earlier) {
        this.standIn = standIn;
        now = engine.now();
        LinkState state = standIn.state();
        Catalog catalog = engine.catalogs().current();
        label = new Label(
                standIn.terms().conversation(),
                standIn.isAtInitiator(),
                state.farService,
                toBroker,
                standIn.terms().farService(),
                engine.instance(catalog));
        Keyring keyring = new Keyring(catalog, engine.vault(), now);
        if (state.sealed && !state.opened) {
            // The likelier cause comes first: many brokers have neither a binding nor a master key.
            keyring.binding(state.farService);
        }
        seal = sealOf(engine, standIn);
        if (seal == null || !standIn.isAtInitiator() || (state.opened && state.attempts == 0)) {
            credentials = Parcel.NO_CREDENTIALS;
        } else {
            credentials = earlier.length > 0 ? earlier : introduction(keyring, seal);
        }
    }

    static @Nullable Seal sealOf(Engine engine, StandIn standIn) {
        if (!standIn.state().sealed) {
            return null;
        }
        return standIn.isAtInitiator()
                ? initiatorsSeal(engine, standIn.terms().conversation())
                : new Seal(HeldUpException.unlessRefused(() -> engine.vault().open(standIn.state().key)));
    }

    static Seal initiatorsSeal(Engine engine, UUID conversation) {
        return HeldUpException.unlessRefused(() -> Seal.ofInitiator(engine.vault(), conversation));
    }

    byte[] credentials() {
        return credentials;
    }

    Digest digestAfter(Digest before, Message message) {
        return before.after(message, seal);
    }

    /** Asks for an answer, and carries no message. */
    Parcel probe() {
        return carrying(List.of(), List.of());
    }

    Parcel carrying(List<Piece> pieces, List<Digest> digests) {
        return parcel(Letter.Purpose.MESSAGES, pieces, digests, null);
    }

    Parcel carrying(DialogError error) {
        return parcel(Letter.Purpose.ERROR, List.of(), List.of(), error);
    }

    // A retry has them too, so that a target that has lost the dialog can say so under its key.
    private byte[] introduction(Keyring keyring, Seal key) {
        try {
            return keyring.introduce(label, standIn.state().ownService, key).encode();
        } catch (HeldUpException e) {
            if (standIn.state().opened) {
                return Parcel.NO_CREDENTIALS;
            }
            throw e;
        }
    }

    private Parcel parcel(
            Letter.Purpose purpose, List<Piece> pieces, List<Digest> digests, @Nullable DialogError error) {
        LinkState state = standIn.state();
        Letter.Receipt receipt = new Letter.Receipt(
                new Position(standIn.stored(), 0),
                state.farClosed,
                standIn.acknowledged().sequence());
        Letter.Opening opening = state.opened
                ? null
                : new Letter.Opening(state.contract, standIn.terms().expiresAt());
        Letter letter = new Letter(purpose, receipt, opening, pieces, error, standIn.extension(digests, error != null));
        return Parcel.of(label, now, letter, seal, credentials);
    }
}
