package dev.parley.engine.remote.security;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.Engine;
import dev.parley.engine.catalog.object.BrokerEndpoint;
import dev.parley.engine.catalog.object.Certificate;
import dev.parley.engine.link.Network;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns the catalog's endpoint into the network's terms. */
public final class EndpointConfiguration {
    private EndpointConfiguration() {}

    /** Null if the port is to be closed. */
    public static Network.@Nullable Terms terms(Engine engine) {
        BrokerEndpoint listener = engine.catalogs().current().listener().orElse(null);
        if (listener == null
                || listener.state() == BrokerEndpoint.State.STOPPED
                || engine.catalogs().current().options().restored()) {
            return null;
        }
        int port = engine.limits().pace().listenerPort();
        try {
            return new Network.Terms(
                    listener.ip(),
                    port == 0 ? listener.port() : port,
                    identity(engine, listener),
                    listener.state() == BrokerEndpoint.State.DISABLED);
        } catch (BlockedException e) {
            return null;
        }
    }

    /** Why nothing can be sent to any neighbour. */
    public static Optional<String> obstacle(Engine engine) {
        BrokerEndpoint listener = engine.catalogs().current().listener().orElse(null);
        if (listener == null) {
            return Optional.of(
                    "The route leads to another broker, and this one has no endpoint (9666). Use CREATE ENDPOINT ... STATE = STARTED AS TCP (LISTENER_PORT = 4022) FOR SERVICE_BROKER (AUTHENTICATION = CERTIFICATE ...).");
        }
        if (listener.state() != BrokerEndpoint.State.STARTED) {
            return Optional.of("Endpoint %s is %s. Use ALTER ENDPOINT %s STATE = STARTED."
                    .formatted(listener.name(), listener.state(), listener.name()));
        }
        try {
            identity(engine, listener);
            return Optional.empty();
        } catch (BlockedException e) {
            return Optional.of("Endpoint %s cannot use its certificate. %s".formatted(listener.name(), e.reason()));
        }
    }

    private static Network.@Nullable Identity identity(Engine engine, BrokerEndpoint listener) {
        if (listener.encryption() == BrokerEndpoint.Encryption.DISABLED) {
            return null;
        }
        Certificate certificate =
                engine.catalogs().current().certificates().get(requireNonNull(listener.certificate()));
        return new Network.Identity(
                certificate.x509(),
                BlockedException.unlessRefused(() -> engine.vault().privateKey(certificate)));
    }
}
