package dev.parley.engine.remote;

import dev.parley.engine.catalog.object.RemoteServiceBinding;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.link.Address;
import dev.parley.engine.link.Network;
import dev.parley.engine.link.PeerPolicy;
import dev.parley.engine.link.Reachability;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.remote.endpoint.RemoteDialog;
import dev.parley.engine.remote.endpoint.RemoteEndpoint;
import dev.parley.engine.remote.endpoint.RemoteState;
import dev.parley.engine.remote.relay.Relay;
import dev.parley.engine.remote.security.BlockedException;
import dev.parley.engine.remote.security.DialogCertificates;
import dev.parley.engine.remote.security.DialogSecurity;
import dev.parley.engine.remote.security.EndpointConfiguration;
import dev.parley.engine.store.StoreTransaction;
import java.security.cert.X509Certificate;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What keeps messages from other brokers, for a diagnosis. It takes no lock. Thread-safe. */
public record TransmissionChecks(
        EndpointConfiguration endpoint, DialogSecurity security, PeerPolicy peers, Network network) {

    /** The key of {@link Chore#TRANSMISSION} from which the dialogs that are being retried start. */
    public static final long RETRIED = RemoteEndpoint.RETRY_KEYS;

    /** Those that wait for a change of circumstances have a key for each priority, from this to before the next. */
    public static final long FIRST_BLOCKED = RemoteEndpoint.FIRST_BLOCKED;

    public static final long BLOCKED = RemoteEndpoint.BLOCKED;

    /**
     * Why a remote dialog's messages wait.
     *
     * @param silent whether all that is known is that no acknowledgement has come
     */
    public record Holdup(RemoteDialog far, String status, boolean silent) {}

    /** Empty if nothing is wrong, or nothing is left to send. */
    public static Optional<Holdup> of(StoreTransaction store, StoredDialog remote) {
        return RemoteEndpoint.read(store, remote)
                .filter(RemoteEndpoint::isSending)
                .flatMap(found -> {
                    RemoteState state = found.state();
                    boolean silent = state.obstacle == null && state.notice == null && state.unanswered == null;
                    return state.status()
                            .filter(status -> !Relay.passes(status))
                            .flatMap(status ->
                                    RemoteDialog.of(store, remote).map(far -> new Holdup(far, status, silent)));
                });
    }

    /** Why the endpoint can send nothing. Telling may take its private key. */
    public Optional<String> atEndpoint() {
        return endpoint.obstacle();
    }

    /** Why the endpoint's port is not open. */
    public Optional<String> atPort() {
        return network.listeningProblem();
    }

    /** Why a dialog between these services cannot be secured, as far as the catalog tells. */
    public Optional<String> inSecuring(Service from, String to) {
        DialogCertificates certificates = security.certificates();
        try {
            RemoteServiceBinding binding = certificates.binding(to);
            certificates.targetCertificate(binding);
            if (!binding.anonymous()) {
                certificates.senderCertificate(from);
            }
            return Optional.empty();
        } catch (BlockedException e) {
            return Optional.of(e.reason());
        }
    }

    /** Why a neighbour with this certificate, or with none, would be refused now. */
    public Optional<String> refusalOf(@Nullable X509Certificate neighbour) {
        return peers.admit(neighbour) instanceof PeerPolicy.Refused refused
                ? Optional.of(refused.reason())
                : Optional.empty();
    }

    /** Starts a connection unless there is one. Never waits. */
    public Reachability probe(Address address) {
        // A broker that has only just opened may not have told its network the terms yet.
        network.configure(endpoint.terms());
        return network.reach(address);
    }
}
