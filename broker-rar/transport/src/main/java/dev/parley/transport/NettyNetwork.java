package dev.parley.transport;

import static java.util.Objects.requireNonNull;

import dev.parley.admin.ConnectionInfo;
import dev.parley.engine.link.Address;
import dev.parley.engine.link.Network;
import dev.parley.engine.link.PeerPolicy;
import dev.parley.engine.link.Reachability;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The network over TCP. It runs one {@link Switchboard} for as long as the terms stay the same. Thread-safe. */
public final class NettyNetwork implements Network {

    private static final Reachability NO_ENDPOINT = new Reachability.Down(
            "This broker has no started endpoint. Create one with STATE = STARTED, or start it with ALTER ENDPOINT.");
    private static final Reachability DISABLED =
            new Reachability.Down("This broker's endpoint is disabled. Start it with ALTER ENDPOINT.");

    private final InstantSource clock;
    private final Bounds bounds;
    private @Nullable Listener listener;
    private @Nullable PeerPolicy gate;
    private boolean closed;

    /** Read without the lock, which is held while the network's threads are waited for. */
    private volatile @Nullable Switchboard board;

    public NettyNetwork(InstantSource clock) {
        this(clock, Bounds.STANDARD);
    }

    NettyNetwork(InstantSource clock, Bounds bounds) {
        this.clock = clock;
        this.bounds = bounds;
    }

    @Override
    public synchronized void attach(Listener listener, PeerPolicy gate) {
        this.listener = listener;
        this.gate = gate;
    }

    @Override
    public synchronized void configure(@Nullable Terms terms) {
        Switchboard current = board;
        if (current != null && !current.terms().equals(terms)) {
            board = null;
            current.close();
            current = null;
        }
        if (terms == null || closed) {
            return;
        }
        if (current == null) {
            current = new Switchboard(terms, requireNonNull(listener), requireNonNull(gate), clock, bounds);
            board = current;
        }
        current.review();
    }

    @Override
    public Optional<String> listeningProblem() {
        return Optional.ofNullable(board).flatMap(Switchboard::listeningProblem);
    }

    @Override
    public Reachability reach(Address address) {
        Switchboard current = board;
        if (current == null) {
            return NO_ENDPOINT;
        }
        return current.terms().refusing() ? DISABLED : current.reach(address);
    }

    @Override
    public List<ConnectionInfo> connections() {
        Switchboard current = board;
        return current == null ? List.of() : current.roster().describe();
    }

    @Override
    public synchronized void close() {
        closed = true;
        configure(null);
    }
}
