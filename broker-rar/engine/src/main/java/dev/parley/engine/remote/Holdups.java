package dev.parley.engine.remote;

import dev.parley.engine.Engine;
import dev.parley.engine.catalog.Binding;
import dev.parley.engine.catalog.Service;
import dev.parley.engine.link.Address;
import dev.parley.engine.link.Gate;
import dev.parley.engine.link.Network;
import dev.parley.engine.link.Reach;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoredDialog;
import java.security.cert.X509Certificate;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What keeps messages from other brokers, for a diagnosis. It takes no lock. Thread-safe. */
public record Holdups(Engine engine, Network network) {

    /** The key of {@link Chore#TRANSMISSION} from which the dialogs that are being retried start. */
    public static final long RETRIED = StandIn.RETRY_KEYS;

    /** Those that wait for a change of circumstances have a key for each priority, from this to before the next. */
    public static final long FIRST_BLOCKED = StandIn.FIRST_BLOCKED;

    public static final long BLOCKED = StandIn.BLOCKED;

    /**
     * Why a remote dialog's messages wait.
     *
     * @param silent whether all that is known is that no acknowledgement has come
     */
    public record Holdup(FarSide far, String status, boolean silent) {}

    /** Empty if nothing is wrong, or nothing is left to send. */
    public static Optional<Holdup> of(StoreTransaction store, StoredDialog standIn) {
        return StandIn.read(store, standIn).filter(StandIn::isSending).flatMap(found -> {
            LinkState state = found.state();
            boolean silent = state.obstacle == null && state.notice == null && state.unanswered == null;
            return state.status()
                    .filter(status -> !Relay.passes(status))
                    .flatMap(status -> FarSide.of(store, standIn).map(far -> new Holdup(far, status, silent)));
        });
    }

    /** Why the endpoint can send nothing. Telling may take its private key. */
    public Optional<String> atEndpoint() {
        return Neighbours.obstacle(engine);
    }

    /** Why the endpoint's port is not open. */
    public Optional<String> atPort() {
        return network.listeningProblem();
    }

    /** Why a dialog between these services cannot be secured, as far as the catalog tells. */
    public Optional<String> inSecuring(Service from, String to) {
        Keyring keyring = new Keyring(engine.catalogs().current(), engine.vault(), engine.now());
        try {
            Binding binding = keyring.binding(to);
            keyring.targetCertificate(binding);
            if (!binding.anonymous()) {
                keyring.senderCertificate(from);
            }
            return Optional.empty();
        } catch (HeldUpException e) {
            return Optional.of(e.reason());
        }
    }

    /** Why a neighbour with this certificate, or with none, would be refused now. */
    public Optional<String> refusalOf(@Nullable X509Certificate neighbour) {
        return new Doorman(engine).admit(neighbour) instanceof Gate.Refused refused
                ? Optional.of(refused.reason())
                : Optional.empty();
    }

    /** Starts a connection unless there is one. Never waits. */
    public Reach probe(Address address) {
        // A broker that has only just opened may not have told its network the terms yet.
        network.configure(Neighbours.terms(engine));
        return network.reach(address);
    }
}
