package dev.parley.engine.remote.relay;

import dev.parley.engine.admission.Admission;
import dev.parley.engine.catalog.Router;
import dev.parley.engine.catalog.object.BrokerEndpoint;
import dev.parley.engine.link.Address;
import dev.parley.engine.link.Link;
import dev.parley.engine.link.Network;
import dev.parley.engine.link.PeerFailure;
import dev.parley.engine.link.PeerText;
import dev.parley.engine.link.Reachability;
import dev.parley.engine.link.WaitReason;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.remote.endpoint.RemoteEndpoint;
import dev.parley.engine.remote.endpoint.RemoteState;
import dev.parley.engine.remote.security.BlockedException;
import dev.parley.engine.remote.security.EndpointConfiguration;
import dev.parley.engine.remote.wire.RoutingHeader;
import dev.parley.engine.remote.wire.Segment;
import dev.parley.engine.remote.wire.WireWriter;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Packs segments into packets and puts those on links: this broker's messages, its answers, and what it forwards. */
public final class Relay {
    private static final Logger LOG = LoggerFactory.getLogger(Relay.class);
    private static final int FULL_PACKET = 64 << 10;

    private static final int REMEMBERED_WARNINGS = 256;

    /**
     * Where a dialog's segments go next.
     *
     * @param link null while the link to {@code address} is being made, or has no room
     */
    public record Destination(
            @Nullable Link link,
            @Nullable Address address,
            @Nullable String toBroker) {}

    /** The transmission status of a dialog that waits for a link. */
    private record LinkState(WaitReason waitReason, String text) {
        static final LinkState CLEAR = new LinkState(WaitReason.LINK_NOT_READY, "The way is clear again.");
    }

    private final Catalogs catalogs;
    private final InstantSource clock;
    private final EndpointConfiguration endpoint;
    private final Network network;

    /** The link for dialogs whose route leads back to this broker. */
    private final Link loop;

    private final ForwardBuffer buffer = new ForwardBuffer();
    private final Map<Link, WireWriter> packets = new LinkedHashMap<>();
    private final Map<Address, LinkState> awaited = new LinkedHashMap<>();
    private final Set<String> warned = new HashSet<>();

    public Relay(Catalogs catalogs, InstantSource clock, EndpointConfiguration endpoint, Network network, Link loop) {
        this.catalogs = catalogs;
        this.clock = clock;
        this.endpoint = endpoint;
        this.network = network;
        this.loop = loop;
    }

    public ForwardBuffer buffer() {
        return buffer;
    }

    public Router router() {
        return catalogs.router(catalogs.current(), clock.millis());
    }

    /** Throws a {@link BlockedException} if the dialog has no usable route. */
    public Destination destinationOf(RemoteEndpoint remote) {
        RemoteState state = remote.state();
        Router.Via via = via(state.farService, state.farBroker, remote.terms().conversation());
        if (via == null) {
            return new Destination(loop, null, state.farBroker);
        }
        Address address = choose(via, state.attempts);
        Reachability reach = network.reach(address);
        if (reach instanceof Reachability.Down down) {
            via.addresses().stream()
                    .limit(via.instance() == null ? 1 : Long.MAX_VALUE)
                    .forEach(this::await);
            throw new BlockedException(WaitReason.of(down.failure()), down.reason());
        }
        return new Destination(
                reach instanceof Reachability.Up up && up.link().backlog() < Link.FULL_BACKLOG ? up.link() : null,
                address,
                via.instance());
    }

    /**
     * Watches the destination's link for a change, and returns the reason for which the dialog is blocked until then.
     */
    public BlockedException await(Destination destination) {
        Address address = destination.address();
        LinkState state = address == null ? LinkState.CLEAR : await(address);
        return new BlockedException(state.waitReason(), state.text());
    }

    public boolean haveAwaitedLinksChanged() {
        return awaited.entrySet().stream()
                .anyMatch(entry -> entry.getValue().equals(LinkState.CLEAR)
                        || !entry.getValue().equals(stateOf(entry.getKey())));
    }

    public void forgetAwaitedLinks() {
        awaited.clear();
    }

    public void send(Link link, Segment segment) {
        WireWriter packet = packets.computeIfAbsent(link, unused -> new WireWriter(segment.size()));
        segment.write(packet);
        if (packet.size() >= FULL_PACKET) {
            packets.remove(link);
            link.send(packet.toBytes());
        }
    }

    /**
     * Sends an answer. To a neighbour it goes on the same link, so that it reaches the node that sent. Otherwise it
     * follows the routes.
     */
    public void sendBack(Arrival arrival, Segment answer) {
        if (arrival.segment().isDirect()) {
            // This bounds the memory for a neighbour that sends and never reads.
            if (arrival.from().backlog() < 4 * Link.FULL_BACKLOG) {
                send(arrival.from(), answer);
            }
        } else if (obstacleBack(arrival).isEmpty()) {
            RoutingHeader routing = answer.routing();
            Router.Via via = via(routing.toService(), routing.toBroker(), routing.conversation());
            if (via == null) {
                send(loop, answer);
            } else {
                sendOrBuffer(choose(via, 0), answer, false);
            }
        }
    }

    public Optional<String> obstacleBack(Arrival arrival) {
        RoutingHeader routing = arrival.segment().routing();
        try {
            Router.Via via = arrival.segment().isDirect()
                    ? null
                    : via(routing.fromService(), routing.fromBroker().toString(), routing.conversation());
            return via != null && network.reach(choose(via, 0)) instanceof Reachability.Down down
                    ? Optional.of(down.reason())
                    : Optional.empty();
        } catch (BlockedException e) {
            return Optional.of(e.reason());
        }
    }

    /** Passes on a segment that is for another broker. Throws a {@link BlockedException} if it must be dropped. */
    public void forward(Arrival arrival, Router.Via via) {
        Segment segment = arrival.segment();
        if (!catalogs.current().brokerEndpoint().map(BrokerEndpoint::forwarding).orElse(false)) {
            throw new BlockedException(
                    "Its routes lead on to %s, and it does not forward. There, use ALTER ENDPOINT ... FOR SERVICE_BROKER (MESSAGE_FORWARDING = ENABLED), or correct the routes."
                            .formatted(via.addresses().get(0)));
        }
        if (segment.hops() == 0) {
            throw new BlockedException(
                    "The message has passed %d forwarders, so the routes form a circle. Correct them."
                            .formatted(Segment.FIRST_HOPS));
        }
        Address address =
                choose(new Router.Via(via.addresses(), segment.routing().toBroker()), 0);
        if (!sendOrBuffer(address, segment.forwarded(), true)) {
            throw new BlockedException(
                    "The memory for forwarding is used up. If this lasts, raise MESSAGE_FORWARD_SIZE on its endpoint.");
        }
        if (network.reach(address) instanceof Reachability.Down down) {
            tell(
                    arrival,
                    down.failure().after("Forwarder %s holds the message back.".formatted(router().ownInstance())));
        }
    }

    /** Reports a dropped segment to its sender, and logs each reason once. */
    public void drop(Arrival arrival, PeerFailure failure) {
        String reason = failure.reason();
        RoutingHeader routing = arrival.segment().routing();
        if (warned.size() == REMEMBERED_WARNINGS) {
            warned.clear();
        }
        if (warned.add(reason)) {
            LOG.warn(
                    "A message from '{}' to '{}' that came from {} is dropped, and its sender will retry. {}",
                    PeerText.oneLine(routing.fromService()),
                    PeerText.oneLine(routing.toService()),
                    arrival.from().neighbour(),
                    PeerText.oneLine(reason));
        }
        tell(arrival, failure.after("Broker %s has dropped the message.".formatted(router().ownInstance())));
    }

    /** Sends all that can go. */
    public void flush() {
        buffer.release(clock.millis() - endpoint.settings().longestDelay(), this::sendIfFree);
        packets.forEach((link, packet) -> link.send(packet.toBytes()));
        packets.clear();
    }

    private void tell(Arrival arrival, PeerFailure failure) {
        if (arrival.segment().form() != Segment.Form.NOTICE) {
            sendBack(
                    arrival,
                    Segment.notice(
                            arrival.segment().routing().reversed(router().ownInstance()), clock.millis(), failure));
        }
    }

    /**
     * The route to another broker. Null if it leads to this one, which can happen when routes change after a dialog has
     * begun.
     */
    private Router.@Nullable Via via(String service, @Nullable String instance, UUID conversation) {
        Router router = router();
        Admission.obstacle(router.catalog()).ifPresent(reason -> {
            throw new BlockedException(reason);
        });
        Router.Way way = router.to(service, instance, conversation);
        if (way instanceof Router.Nowhere nowhere) {
            throw new BlockedException(nowhere.reason());
        }
        if (!(way instanceof Router.Via via)) {
            return null;
        }
        endpoint.obstacle(router.catalog()).ifPresent(failure -> {
            throw new BlockedException(WaitReason.of(failure), failure.reason());
        });
        return via;
    }

    // Chooses an address. It fails over only if a broker instance is named. Otherwise the addresses may be different
    // brokers, and only one may get the first message.
    private Address choose(Router.Via via, int attempts) {
        List<Address> addresses = via.addresses();
        for (int i = 0; via.instance() != null && i < addresses.size(); i++) {
            Address address = addresses.get((attempts + i) % addresses.size());
            if (!(network.reach(address) instanceof Reachability.Down)) {
                return address;
            }
        }
        return addresses.get(0);
    }

    private boolean sendOrBuffer(Address address, Segment segment, boolean forwarded) {
        long limit = (long) catalogs.current()
                        .brokerEndpoint()
                        .map(BrokerEndpoint::forwardMegabytes)
                        .orElse(0)
                << 20;
        return (!buffer.holdsFor(address) && sendIfFree(address, segment))
                || buffer.hold(new ForwardBuffer.Held(address, segment, clock.millis(), forwarded), limit);
    }

    private boolean sendIfFree(Address address, Segment segment) {
        if (network.reach(address) instanceof Reachability.Up up && up.link().backlog() < Link.FULL_BACKLOG) {
            send(up.link(), segment);
            return true;
        }
        return false;
    }

    private LinkState await(Address address) {
        LinkState state = stateOf(address);
        awaited.putIfAbsent(address, state);
        return state;
    }

    private LinkState stateOf(Address address) {
        Reachability reach = network.reach(address);
        if (reach instanceof Reachability.Up up) {
            return up.link().backlog() < Link.FULL_BACKLOG
                    ? LinkState.CLEAR
                    : new LinkState(WaitReason.LINK_NOT_READY, "The link to " + address + " is full just now.");
        }
        return reach instanceof Reachability.Down down
                ? new LinkState(WaitReason.of(down.failure()), down.reason())
                : new LinkState(WaitReason.LINK_NOT_READY, "A connection to " + address + " is being made.");
    }
}
