package dev.parley.transport;

import dev.parley.engine.link.Address;
import dev.parley.engine.link.Network;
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

/** The port, the connections and the threads that serve one set of terms. Thread-safe. */
final class Switchboard implements AutoCloseable {

    private final Network.Terms terms;
    private final Network.Listener listener;
    private final PeerPolicy gate;
    private final InstantSource clock;
    private final Bounds bounds;
    private final @Nullable Tls tls;
    private final Threads threads = new Threads();
    private final Roster roster = new Roster();
    private final Map<Address, Dial> dials = new ConcurrentHashMap<>();
    private final Port port;

    Switchboard(Network.Terms terms, Network.Listener listener, PeerPolicy gate, InstantSource clock, Bounds bounds) {
        this.terms = terms;
        this.listener = listener;
        this.gate = gate;
        this.clock = clock;
        this.bounds = bounds;
        Network.Identity identity = terms.identity();
        tls = identity == null ? null : new Tls(identity);
        port = new Port(terms, threads, this::accept);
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

    Bounds bounds() {
        return bounds;
    }

    /** Null for clear text. */
    @Nullable
    Tls tls() {
        return tls;
    }

    Threads threads() {
        return threads;
    }

    Roster roster() {
        return roster;
    }

    Optional<String> listeningProblem() {
        return port.problem();
    }

    PeerPolicy.Verdict admit(@Nullable X509Certificate neighbour) {
        return terms.refusing()
                ? new PeerPolicy.Refused(
                        "This broker's endpoint is disabled. Start it with ALTER ENDPOINT.",
                        "Its endpoint is disabled.")
                : gate.admit(neighbour);
    }

    Reachability reach(Address address) {
        Dial dial = dials.get(address);
        if (dial == null && dials.size() >= bounds.neighbours()) {
            return new Reachability.Down("This broker is dialling " + bounds.neighbours()
                    + " other addresses, which is its limit. Route some of them through a forwarder.");
        }
        return (dial != null ? dial : dials.computeIfAbsent(address, key -> new Dial(this, key))).reach();
    }

    /** Opens the port if it is not open, and asks the gate about every neighbour again. */
    void review() {
        port.open();
        threads.onLoop(() -> {
            roster.open().forEach(Connection::review);
            dials.values().removeIf(Dial::isForgotten);
        });
    }

    @Override
    public void close() {
        threads.stopAfter(() -> roster.open().forEach(Connection::shutDown));
    }

    private void accept(SocketChannel channel) {
        // The oldest gives way, so that sockets which say nothing cannot keep a neighbour out.
        List<Connection> strangers = roster.accepted(false);
        if (strangers.size() >= bounds.strangers()) {
            strangers.get(0).drop("It had not logged in when " + bounds.strangers() + " others were waiting to.");
        }
        InetSocketAddress from = channel.remoteAddress();
        new Connection(this, channel, new Address(from.getHostString(), from.getPort()), null).start();
    }
}
