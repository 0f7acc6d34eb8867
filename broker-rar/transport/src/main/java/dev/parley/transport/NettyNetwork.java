package dev.parley.transport;

import static java.util.Objects.requireNonNull;

import dev.parley.admin.ConnectionInfo;
import dev.parley.engine.link.Address;
import dev.parley.engine.link.Network;
import dev.parley.engine.link.PeerFailure;
import dev.parley.engine.link.PeerPolicy;
import dev.parley.engine.link.Reachability;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The network over TCP. It replaces its {@link NetworkInstance} whenever the configuration changes. Thread-safe. */
public final class NettyNetwork implements Network {

    private static final Reachability NO_ENDPOINT = new Reachability.Down(PeerFailure.other(
            "This broker has no started endpoint. Create one with STATE = STARTED, or start it with ALTER ENDPOINT."));
    private static final Reachability DISABLED = new Reachability.Down(
            PeerFailure.other("This broker's endpoint is disabled. Start it with ALTER ENDPOINT."));

    private final InstantSource clock;
    private final NetworkLimits limits;
    private @Nullable Listener listener;
    private @Nullable PeerPolicy policy;
    private boolean closed;

    /** Volatile, so that readers need not take the lock, which is held while the network's threads stop. */
    private volatile @Nullable NetworkInstance network;

    public NettyNetwork(InstantSource clock) {
        this(clock, NetworkLimits.STANDARD);
    }

    NettyNetwork(InstantSource clock, NetworkLimits limits) {
        this.clock = clock;
        this.limits = limits;
    }

    @Override
    public synchronized void attach(Listener listener, PeerPolicy policy) {
        this.listener = listener;
        this.policy = policy;
    }

    @Override
    public synchronized void configure(@Nullable Terms terms) {
        NetworkInstance current = network;
        if (current != null && !current.terms().equals(terms)) {
            network = null;
            current.close();
            current = null;
        }
        if (terms == null || closed) {
            return;
        }
        if (current == null) {
            current = new NetworkInstance(terms, requireNonNull(listener), requireNonNull(policy), clock, limits);
            network = current;
        }
        current.recheck();
    }

    @Override
    public Optional<String> listeningProblem() {
        return Optional.ofNullable(network).flatMap(NetworkInstance::listeningProblem);
    }

    @Override
    public Reachability reach(Address address) {
        NetworkInstance current = network;
        if (current == null) {
            return NO_ENDPOINT;
        }
        return current.terms().refusing() ? DISABLED : current.reach(address);
    }

    @Override
    public List<ConnectionInfo> connections() {
        NetworkInstance current = network;
        return current == null ? List.of() : current.registry().describe();
    }

    @Override
    public List<Refusal> refusals() {
        NetworkInstance current = network;
        return current == null ? List.of() : current.registry().refusals();
    }

    @Override
    public synchronized void close() {
        closed = true;
        configure(null);
    }
}
