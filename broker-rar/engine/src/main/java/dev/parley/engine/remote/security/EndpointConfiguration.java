package dev.parley.engine.remote.security;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.BrokerEndpoint;
import dev.parley.engine.catalog.object.Certificate;
import dev.parley.engine.link.Network;
import dev.parley.engine.link.PeerFailure;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.TransportSettings;
import dev.parley.engine.vault.Vault;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns the catalog's broker endpoint into the network's configuration. */
public record EndpointConfiguration(Catalogs catalogs, Vault vault, TransportSettings settings) {

    /** Null if the port is to be closed. */
    public Network.@Nullable Terms terms(Catalog catalog) {
        BrokerEndpoint brokerEndpoint = catalog.brokerEndpoint().orElse(null);
        if (brokerEndpoint == null
                || brokerEndpoint.state() == BrokerEndpoint.State.STOPPED
                || catalog.options().restored()) {
            return null;
        }
        int port = settings.listenerPort();
        try {
            return new Network.Terms(
                    brokerEndpoint.ip(),
                    port == 0 ? brokerEndpoint.port() : port,
                    identity(catalog, brokerEndpoint),
                    brokerEndpoint.state() == BrokerEndpoint.State.DISABLED);
        } catch (BlockedException e) {
            return null;
        }
    }

    /** Why nothing can be sent to any neighbour. */
    public Optional<PeerFailure> obstacle() {
        return obstacle(catalogs.current());
    }

    /** The same, for a caller that has already looked at a catalog, which may since have been replaced. */
    public Optional<PeerFailure> obstacle(Catalog catalog) {
        BrokerEndpoint brokerEndpoint = catalog.brokerEndpoint().orElse(null);
        if (brokerEndpoint == null) {
            return Optional.of(
                    PeerFailure.other(
                            "The route leads to another broker, and this one has no endpoint (9666). Use CREATE ENDPOINT ... STATE = STARTED AS TCP (LISTENER_PORT = 4022) FOR SERVICE_BROKER (AUTHENTICATION = CERTIFICATE ...)."));
        }
        if (brokerEndpoint.state() != BrokerEndpoint.State.STARTED) {
            return Optional.of(PeerFailure.other("Endpoint %s is %s. Use ALTER ENDPOINT %s STATE = STARTED."
                    .formatted(brokerEndpoint.name(), brokerEndpoint.state(), brokerEndpoint.name())));
        }
        try {
            identity(catalog, brokerEndpoint);
            return Optional.empty();
        } catch (BlockedException e) {
            return Optional.of(
                    e.failure().after("Endpoint %s cannot use its certificate.".formatted(brokerEndpoint.name())));
        }
    }

    private Network.@Nullable Identity identity(Catalog catalog, BrokerEndpoint brokerEndpoint) {
        if (brokerEndpoint.encryption() == BrokerEndpoint.Encryption.DISABLED) {
            return null;
        }
        Certificate certificate = catalog.certificates().get(requireNonNull(brokerEndpoint.certificate()));
        return new Network.Identity(
                certificate.x509(), BlockedException.unlessRefused(() -> vault.privateKey(certificate)));
    }
}
