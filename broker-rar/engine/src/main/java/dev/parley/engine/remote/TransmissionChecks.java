package dev.parley.engine.remote;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.Certificate;
import dev.parley.engine.catalog.object.RemoteServiceBinding;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.link.Address;
import dev.parley.engine.link.Network;
import dev.parley.engine.link.PeerFailure;
import dev.parley.engine.link.PeerPolicy;
import dev.parley.engine.link.Reachability;
import dev.parley.engine.link.WaitReason;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.remote.endpoint.RemoteDialog;
import dev.parley.engine.remote.endpoint.RemoteEndpoint;
import dev.parley.engine.remote.endpoint.RemoteState;
import dev.parley.engine.remote.security.BlockedException;
import dev.parley.engine.remote.security.DialogCertificates;
import dev.parley.engine.remote.security.DialogSecurity;
import dev.parley.engine.remote.security.EndpointConfiguration;
import dev.parley.engine.store.StoreTransaction;
import java.util.List;
import java.util.Optional;

/** Finds out, for a diagnosis, why messages cannot go to other brokers. It takes no lock. Thread-safe. */
public record TransmissionChecks(
        EndpointConfiguration endpoint, DialogSecurity security, PeerPolicy peers, Network network) {

    /**
     * Why a remote dialog's messages wait.
     *
     * @param silent whether all that is known is that no acknowledgement has come
     */
    public record Wait(RemoteDialog far, PeerFailure status, boolean silent) {}

    /** Empty if nothing is wrong, or nothing is left to send. */
    public static Optional<Wait> of(StoreTransaction store, StoredDialog remote) {
        return RemoteEndpoint.read(store, remote)
                .filter(RemoteEndpoint::isSending)
                .flatMap(found -> {
                    RemoteState state = found.state();
                    boolean silent = state.obstacle == null && state.notice == null && state.unanswered == null;
                    return state.status()
                            .filter(status -> state.waitReason != WaitReason.LINK_NOT_READY)
                            .flatMap(
                                    status -> RemoteDialog.of(store, remote).map(far -> new Wait(far, status, silent)));
                });
    }

    /** Why the broker endpoint can send nothing. The check may decrypt its private key. */
    public Optional<String> atEndpoint() {
        return endpoint.obstacle().map(PeerFailure::reason);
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

    /** The last few connections that this broker refused. */
    public List<Network.Refusal> refusals() {
        return network.refusals();
    }

    /** Whether the same neighbour would still be refused, for the same reason. */
    public boolean stillApplies(Network.Refusal refusal) {
        return peers.admit(refusal.certificate()).equals(refusal.verdict());
    }

    /** The inactive certificates that keep a dialog between these services from being secured. */
    public List<Certificate> inactiveFor(Service from, String to) {
        Catalog catalog = security.certificates().catalog();
        return catalog.bindingFor(to).stream()
                .map(binding -> hasTargetCertificate(binding) ? catalog.access().ownerOf(from) : binding.user())
                .flatMap(owner -> catalog.certificates().all().stream()
                        .filter(certificate -> certificate.owner() == owner && !certificate.active()))
                .toList();
    }

    /** Starts a connection unless there is one. Never waits. */
    public Reachability probe(Address address) {
        // A broker that has only just opened may not have configured its network yet.
        network.configure(endpoint.terms(endpoint.catalogs().current()));
        return network.reach(address);
    }

    private boolean hasTargetCertificate(RemoteServiceBinding binding) {
        try {
            security.certificates().targetCertificate(binding);
            return true;
        } catch (BlockedException e) {
            return false;
        }
    }
}
