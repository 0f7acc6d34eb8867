package dev.parley.engine.remote;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.Engine;
import dev.parley.engine.catalog.Certificate;
import dev.parley.engine.catalog.Listener;
import dev.parley.engine.link.Network;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns the catalog's endpoint into the network's terms. */
final class Neighbours {
    private Neighbours() {}

    /** Null if the port is to be closed. */
    static Network.@Nullable Terms terms(Engine engine) {
        Listener listener = engine.catalogs().current().listener().orElse(null);
        if (listener == null
                || listener.state() == Listener.State.STOPPED
                || engine.catalogs().current().switches().restored()) {
            return null;
        }
        int port = engine.limits().pace().listenerPort();
        try {
            return new Network.Terms(
                    listener.ip(),
                    port == 0 ? listener.port() : port,
                    identity(engine, listener),
                    listener.state() == Listener.State.DISABLED);
        } catch (HeldUpException e) {
            return null;
        }
    }

    /** Why nothing can be sent to any neighbour. */
    static Optional<String> obstacle(Engine engine) {
        Listener listener = engine.catalogs().current().listener().orElse(null);
        if (listener == null) {
            return Optional.of(
                    "The route leads to another broker, and this one has no endpoint (9666). Use CREATE ENDPOINT ... STATE = STARTED AS TCP (LISTENER_PORT = 4022) FOR SERVICE_BROKER (AUTHENTICATION = CERTIFICATE ...).");
        }
        if (listener.state() != Listener.State.STARTED) {
            return Optional.of("Endpoint %s is %s. Use ALTER ENDPOINT %s STATE = STARTED."
                    .formatted(listener.name(), listener.state(), listener.name()));
        }
        try {
            identity(engine, listener);
            return Optional.empty();
        } catch (HeldUpException e) {
            return Optional.of("Endpoint %s cannot use its certificate. %s".formatted(listener.name(), e.reason()));
        }
    }

    private static Network.@Nullable Identity identity(Engine engine, Listener listener) {
        if (listener.encryption() == Listener.Encryption.DISABLED) {
            return null;
        }
        Certificate certificate =
                engine.catalogs().current().certificates().get(requireNonNull(listener.certificate()));
        return new Network.Identity(
                certificate.x509(),
                HeldUpException.unlessRefused(() -> engine.vault().privateKey(certificate)));
    }
}
