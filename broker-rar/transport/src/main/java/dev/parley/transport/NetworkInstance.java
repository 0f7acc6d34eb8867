package dev.parley.transport;

import dev.parley.engine.link.Address;
import dev.parley.engine.link.Network;
import dev.parley.engine.link.PeerFailure;
import dev.parley.engine.link.PeerPolicy;
import dev.parley.engine.link.Reachability;
import io.netty.channel.socket.SocketChannel;
import java.net.InetSocketAddress;
import java.security.cert.X509Certificate;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The port, the connections and the threads for one configuration of the endpoint. Thread-safe. */
final class NetworkInstance implements AutoCloseable {

    private final Network.Terms terms;
    private final Network.Listener listener;
    private final PeerPolicy policy;
    private final InstantSource clock;
    private final NetworkLimits limits;
    private final @Nullable Tls tls;
    private final NetworkThreads threads = new NetworkThreads();
    private final ConnectionRegistry registry = new ConnectionRegistry();
    private final Map<Address, Connector> connectors = new ConcurrentHashMap<>();
    private final ListeningPort port;

    NetworkInstance(
            Network.Terms terms,
            Network.Listener listener,
            PeerPolicy policy,
            InstantSource clock,
            NetworkLimits limits) {
        this.terms = terms;
        this.listener = listener;
        this.policy = policy;
        this.clock = clock;
        this.limits = limits;
        Network.Identity identity = terms.identity();
        tls = identity == null ? null : new Tls(identity);
        port = new ListeningPort(terms, threads, this::accept);
    }

    Network.Terms terms() {
        return terms;
    }

    Network.Listener listener() {
        return listener;
    }

    InstantSource clock() {
        return clock;
    }

    NetworkLimits limits() {
        return limits;
    }

    /** Null for clear text. */
    @Nullable
    Tls tls() {
        return tls;
    }

    NetworkThreads threads() {
        return threads;
    }

    ConnectionRegistry registry() {
        return registry;
    }

    Optional<String> listeningProblem() {
        return port.problem();
    }

    PeerPolicy.Verdict admit(@Nullable X509Certificate neighbour) {
        return terms.refusing()
                ? new PeerPolicy.Refused(
                        PeerFailure.Cause.OTHER,
                        "This broker's endpoint is disabled. Start it with ALTER ENDPOINT.",
                        "Its endpoint is disabled.")
                : policy.admit(neighbour);
    }

    Reachability reach(Address address) {
        Connector connector = connectors.get(address);
        if (connector == null && connectors.size() >= limits.neighbours()) {
            return new Reachability.Down(PeerFailure.other("This broker is dialling " + limits.neighbours()
                    + " other addresses, which is its limit. Route some of them through a forwarder."));
        }
        return (connector != null ? connector : connectors.computeIfAbsent(address, key -> new Connector(this, key)))
                .reach();
    }

    /** Opens the port if it is not open, and asks the policy again about every neighbour. */
    void recheck() {
        port.open();
        threads.onLoop(() -> {
            registry.open().forEach(PeerConnection::recheck);
            connectors.values().removeIf(Connector::retireIfUnused);
        });
    }

    @Override
    public void close() {
        threads.stopAfter(() -> registry.open().forEach(PeerConnection::shutDown));
    }

    private void accept(SocketChannel channel) {
        // Drop the oldest pending login, so that silent connections cannot keep a real neighbour out.
        List<PeerConnection> pendingLogins = registry.accepted(false);
        if (pendingLogins.size() >= limits.pendingLogins()) {
            pendingLogins
                    .get(0)
                    .drop(PeerFailure.other(
                            "It had not logged in when " + limits.pendingLogins() + " others were waiting to."));
        }
        InetSocketAddress from = channel.remoteAddress();
        new PeerConnection(this, channel, new Address(from.getHostString(), from.getPort()), null).start();
    }
}
