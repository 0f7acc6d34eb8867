package dev.parley.engine.remote;

import dev.parley.BrokerException;
import dev.parley.admin.ConnectionInfo;
import dev.parley.admin.ForwardedMessage;
import dev.parley.engine.admission.Admission;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Router;
import dev.parley.engine.catalog.object.BrokerEndpoint;
import dev.parley.engine.link.Link;
import dev.parley.engine.link.Network;
import dev.parley.engine.link.PeerFailure;
import dev.parley.engine.node.BodyBudget;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.Signals;
import dev.parley.engine.node.TransportSettings;
import dev.parley.engine.remote.endpoint.RemoteEndpoint;
import dev.parley.engine.remote.endpoint.TransportTransactions;
import dev.parley.engine.remote.inbound.InboundChecks;
import dev.parley.engine.remote.inbound.SegmentReceiver;
import dev.parley.engine.remote.outbound.Retries;
import dev.parley.engine.remote.outbound.Transmitter;
import dev.parley.engine.remote.relay.Arrival;
import dev.parley.engine.remote.relay.ForwardedRow;
import dev.parley.engine.remote.relay.InboundQueue;
import dev.parley.engine.remote.relay.Relay;
import dev.parley.engine.remote.security.BlockedException;
import dev.parley.engine.remote.security.DialogSecurity;
import dev.parley.engine.remote.security.EndpointConfiguration;
import dev.parley.engine.remote.security.PeerAuthenticator;
import dev.parley.engine.remote.wire.RoutingHeader;
import dev.parley.engine.remote.wire.Segment;
import dev.parley.engine.remote.wire.WireReader;
import dev.parley.engine.vault.Vault;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Exchanges messages with other brokers. It starts no thread: one thread at a time calls {@link #step}, when woken and
 * otherwise several times a second. The views are thread-safe.
 */
public final class RemoteMessaging implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RemoteMessaging.class);
    private static final long CONFIGURE_MILLIS = 1000;

    /** When the next step is wanted. */
    public enum Next {
        NOW,
        /** A dialog is locked, probably for a few milliseconds. */
        SOON,
        WHEN_WOKEN
    }

    private final TransportTransactions transactions;
    private final Catalogs catalogs;
    private final InstantSource clock;
    private final TransportSettings settings;
    private final EndpointConfiguration endpoint;
    private final DialogSecurity security;
    private final PeerAuthenticator peers;
    private final Network network;
    private final InboundQueue inbound = new InboundQueue();
    private final Relay relay;
    private final SegmentReceiver arrivals;
    private final TransmitterLease lease;
    private final AtomicBoolean signalled = new AtomicBoolean();
    private volatile boolean inUse;
    private volatile Runnable waker = () -> {};

    /** Null unless this node holds the lease. */
    private @Nullable Transmitter transmitter;

    private long configuredVersion = -1;
    private long configuredAt;
    private Optional<String> reported = Optional.empty();

    public RemoteMessaging(
            TransportTransactions transactions,
            Vault vault,
            InboundChecks checks,
            TransmitterLease lease,
            Network network) {
        this.transactions = transactions;
        this.lease = lease;
        this.network = network;
        catalogs = transactions.catalogs();
        clock = transactions.clock();
        settings = transactions.settings();
        endpoint = new EndpointConfiguration(catalogs, vault, settings);
        security = new DialogSecurity(catalogs, vault, clock);
        peers = new PeerAuthenticator(catalogs, clock);
        relay = new Relay(catalogs, clock, endpoint, network, inbound.loop());
        arrivals = new SegmentReceiver(transactions, security, checks, relay, this::heard);
    }

    /** {@code wake} asks for a step, from any thread, and must not block. */
    public void start(Runnable wake) {
        waker = wake;
        network.attach(new Events(), peers);
        transactions.signals().subscribe(new Events());
    }

    public Next step() {
        configure();
        // A broker with no remote dialog and no broker endpoint need not query its store.
        if (!inUse) {
            return Next.WHEN_WOKEN;
        }
        long listenedAt = clock.millis();
        arrivals.take(sort(inbound.take()));
        relay.flush();
        if (transmit(listenedAt) || !inbound.isEmpty()) {
            return Next.NOW;
        }
        return arrivals.hasDeferred() ? Next.SOON : Next.WHEN_WOKEN;
    }

    public List<ConnectionInfo> connections() {
        return network.connections();
    }

    public TransmissionChecks checks() {
        return new TransmissionChecks(endpoint, security, peers, network);
    }

    public List<ForwardedMessage> forwardedMessages() {
        long now = clock.millis();
        return relay.buffer().forwarded().stream()
                .map(held -> ForwardedRow.of(held, now, settings))
                .toList();
    }

    /** Call after the last step. */
    @Override
    public void close() {
        network.close();
        try {
            lease.release();
        } catch (BrokerException e) {
            LOG.debug("Another node transmits once this one's lease has run out.", e);
        }
    }

    private void configure() {
        Catalog catalog = catalogs.current();
        boolean changed = catalog.version() != configuredVersion;
        if (!changed && Math.abs(clock.millis() - configuredAt) < CONFIGURE_MILLIS) {
            return;
        }
        Network.Terms terms = endpoint.terms(catalog);
        network.configure(terms);
        if (terms != null || (changed && !inUse && Retries.areScheduled(transactions.store()))) {
            inUse = true;
        }
        Optional<String> problem = catalog.brokerEndpoint()
                .filter(configured -> configured.state() == BrokerEndpoint.State.STARTED)
                .flatMap(started -> endpoint.obstacle(catalog))
                .map(PeerFailure::reason);
        if (!problem.equals(reported)) {
            problem.ifPresent(LOG::warn);
            reported = problem;
        }
        configuredVersion = catalog.version();
        configuredAt = clock.millis();
    }

    private boolean transmit(long listenedAt) {
        if (!lease.isHeld()) {
            transmitter = null;
            transactions.bodies().inTransit(BodyBudget.Direction.OUTBOUND, 0);
            return false;
        }
        if (transmitter == null) {
            transmitter = new Transmitter(transactions, security, relay);
            transmitter.wake();
        }
        if (signalled.getAndSet(false)) {
            transmitter.wake();
        }
        return transmitter.step(listenedAt);
    }

    private void heard(RemoteEndpoint remote) {
        if (transmitter != null) {
            transmitter.heard(remote);
        }
    }

    /** Forwards or drops what is not for this broker, and returns the rest. */
    private List<Arrival> sort(List<InboundQueue.Packet> packets) {
        List<Arrival> own = new ArrayList<>();
        for (InboundQueue.Packet packet : packets) {
            try {
                for (Segment segment : Segment.unpack(packet.bytes())) {
                    sort(new Arrival(packet.from(), segment, 0), own);
                }
            } catch (WireReader.MalformedException e) {
                packet.from().abort("A packet is malformed: " + e.getMessage() + ".");
            }
        }
        return own;
    }

    private void sort(Arrival arrival, List<Arrival> own) {
        RoutingHeader routing = arrival.segment().routing();
        Router router = relay.router();
        try {
            requireFresh(arrival.segment());
            Optional<String> disabled = Admission.obstacle(router.catalog());
            Router.Way way = routing.toBroker() != null && router.isOwn(routing.toBroker())
                    ? new Router.Here()
                    : router.to(routing.toService(), routing.toBroker(), routing.conversation());
            if (disabled.isPresent() || way instanceof Router.Nowhere) {
                relay.drop(arrival, PeerFailure.other(disabled.orElseGet(() -> ((Router.Nowhere) way).reason())));
            } else if (way instanceof Router.Via via) {
                relay.forward(arrival, via);
            } else {
                own.add(arrival);
            }
        } catch (BlockedException e) {
            relay.drop(arrival, e.failure());
        }
    }

    // Refuses an old segment, so that a tombstone need not be kept for ever. A neighbour's notice is exempt, or a
    // broker with a wrong clock would never be told.
    private void requireFresh(Segment segment) {
        long lifetime = settings.packetLifetime();
        boolean exempt = segment.form() == Segment.Form.NOTICE && segment.isDirect();
        if (!exempt && Math.abs(clock.millis() - segment.sentAt()) > lifetime) {
            throw new BlockedException(
                    "The message is more than %d s away from its clock, so it is a replay, or one broker's clock is wrong. Check both clocks."
                            .formatted(lifetime / 1000));
        }
    }

    private final class Events implements Network.Listener, Signals.Listener {
        @Override
        public void received(Link from, byte[] packet) {
            inbound.add(from, packet);
            waker.run();
        }

        @Override
        public void arrived(int service) {
            if (service == Catalog.REMOTE_SERVICE_ID) {
                inUse = true;
                changed();
            }
        }

        @Override
        public void changed() {
            signalled.set(true);
            waker.run();
        }
    }
}
