package dev.parley.engine.link;

import dev.parley.admin.ConnectionInfo;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A broker's connections to its neighbours. Thread-safe. Until it is configured, it has no thread and no socket. */
public interface Network extends AutoCloseable {
    /** Called on the network's threads, so it must not wait. */
    interface Listener {
        void received(Link from, byte[] packet);

        /** A link has come up, failed or closed, or its backlog has shrunk after growing large. */
        void changed();
    }

    /** The certificate and key with which a broker authenticates itself. */
    record Identity(X509Certificate certificate, PrivateKey key) {
        @Override
        public String toString() {
            return certificate.getSubjectX500Principal().getName();
        }
    }

    /**
     * The configuration of the broker's endpoint.
     *
     * @param ip null for every interface
     * @param identity null for clear text
     * @param refusing the port is open, but every neighbour is told that the endpoint is disabled
     */
    record Terms(@Nullable String ip, int port, @Nullable Identity identity, boolean refusing) {}

    /**
     * A connection that this broker's {@link PeerPolicy} refused.
     *
     * @param certificate what the neighbour presented; null for clear text
     */
    record Refusal(ConnectionInfo connection, @Nullable X509Certificate certificate, PeerPolicy.Refused verdict) {}

    /** Called once, before anything else. */
    void attach(Listener listener, PeerPolicy policy);

    /**
     * Listens with this configuration. Null closes the port and every connection. It is called whenever the catalog
     * changes, and about once a second. Each call retries a port that was in use, and closes the connections that the
     * policy no longer admits.
     */
    void configure(@Nullable Terms terms);

    /** Why the port is not open although it is configured. Outgoing connections can still be made. */
    Optional<String> listeningProblem();

    /** Never waits. Starts a connection unless there is one, or the last attempt failed too recently. */
    Reachability reach(Address address);

    /** The connections that are open or being made, and the last few that were refused or failed. */
    List<ConnectionInfo> connections();

    /** Those of {@link #connections()} that this broker refused. */
    List<Refusal> refusals();

    @Override
    void close();
}
