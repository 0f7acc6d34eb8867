package dev.parley.engine.remote;

import dev.parley.engine.Admission;
import dev.parley.engine.Engine;
import dev.parley.engine.catalog.Listener;
import dev.parley.engine.link.Address;
import dev.parley.engine.link.Link;
import dev.parley.engine.link.Network;
import dev.parley.engine.link.Reach;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gets parcels onto links, many to a packet: this broker's own, its answers, and those that it forwards. */
final class Relay {
    private static final Logger LOG = LoggerFactory.getLogger(Relay.class);
    private static final int FULL_PACKET = 64 << 10;

    private static final int REMEMBERED_WARNINGS = 256;

    /**
     * How a dialog's parcels go.
     *
     * @param link null while the one to {@code address} is being made, or has no room
     */
    record Course(
            @Nullable Link link,
            @Nullable Address address,
            @Nullable String toBroker) {}

    private final Engine engine;
    private final Network network;
    private final Link loop;
    private final Depot depot = new Depot();
    private final Map<Link, WireWriter> packets = new LinkedHashMap<>();
    private final Map<Address, Optional<String>> awaited = new LinkedHashMap<>();
    private final Set<String> warned = new HashSet<>();

    /** {@code loop} leads back into this broker. */
    Relay(Engine engine, Network network, Link loop) {
        this.engine = engine;
        this.network = network;
        this.loop = loop;
    }

    Depot depot() {
        return depot;
    }

    Router router() {
        return engine.router(engine.catalogs().current());
    }

    /** Throws a {@link HeldUpException} if there is none. */
    Course courseOf(StandIn standIn) {
        LinkState state = standIn.state();
        Router.Via via = via(state.farService, state.farBroker, standIn.terms().conversation());
        if (via == null) {
            return new Course(loop, null, state.farBroker);
        }
        Address address = choose(via, state.attempts);
        Reach reach = network.reach(address);
        if (reach instanceof Reach.Down down) {
            via.addresses().stream()
                    .limit(via.instance() == null ? 1 : Long.MAX_VALUE)
                    .forEach(this::await);
            throw new HeldUpException(down.reason());
        }
        return new Course(
                reach instanceof Reach.Up up && up.link().backlog() < Link.FULL_BACKLOG ? up.link() : null,
                address,
                via.instance());
    }

    /** Notes that a dialog is blocked until its course has a link, and says so in words. */
    String await(Course course) {
        Address address = course.address();
        return (address == null ? Optional.<String>empty() : await(address)).orElse("The way is clear again.");
    }

    /** Whether what {@link #await} has said is part of normal work, and passes by itself. */
    static boolean passes(String obstacle) {
        return Stream.of("is clear again.", "is full just now.", "is being made.")
                .anyMatch(obstacle::endsWith);
    }

    boolean haveAwaitedLinksChanged() {
        return awaited.entrySet().stream().anyMatch(entry -> !entry.getValue().equals(obstacleAt(entry.getKey())));
    }

    void forgetAwaitedLinks() {
        awaited.clear();
    }

    void send(Link link, Parcel parcel) {
        WireWriter packet = packets.computeIfAbsent(link, unused -> new WireWriter(parcel.size()));
        parcel.write(packet);
        if (packet.size() >= FULL_PACKET) {
            packets.remove(link);
            link.send(packet.toBytes());
        }
    }

    /** An answer to a neighbour goes back on its link, so that it reaches the node that sent. Others go by route. */
    void sendBack(Arrivals.Arrival arrival, Parcel answer) {
        if (arrival.parcel().isDirect()) {
            // A neighbour that sends and never reads gets no more answers than this.
            if (arrival.from().backlog() < 4 * Link.FULL_BACKLOG) {
                send(arrival.from(), answer);
            }
        } else if (obstacleBack(arrival).isEmpty()) {
            Label label = answer.label();
            Router.Via via = via(label.toService(), label.toBroker(), label.conversation());
            if (via == null) {
                send(loop, answer);
            } else {
                hand(choose(via, 0), answer, false);
            }
        }
    }

    Optional<String> obstacleBack(Arrivals.Arrival arrival) {
        Label label = arrival.parcel().label();
        try {
            Router.Via via = arrival.parcel().isDirect()
                    ? null
                    : via(label.fromService(), label.fromBroker().toString(), label.conversation());
            return via != null && network.reach(choose(via, 0)) instanceof Reach.Down down
                    ? Optional.of(down.reason())
                    : Optional.empty();
        } catch (HeldUpException e) {
            return Optional.of(e.reason());
        }
    }

    /** Passes on a parcel that is for another broker. Throws a {@link HeldUpException} if it must be dropped. */
    void forward(Arrivals.Arrival arrival, Router.Via via) {
        Parcel parcel = arrival.parcel();
        if (!engine.catalogs().current().listener().map(Listener::forwarding).orElse(false)) {
            throw new HeldUpException(
                    "Its routes lead on to %s, and it does not forward. There, use ALTER ENDPOINT ... FOR SERVICE_BROKER (MESSAGE_FORWARDING = ENABLED), or correct the routes."
                            .formatted(via.addresses().get(0)));
        }
        if (parcel.hops() == 0) {
            throw new HeldUpException("The message has passed %d forwarders, so the routes form a circle. Correct them."
                    .formatted(Parcel.FIRST_HOPS));
        }
        Address address = choose(new Router.Via(via.addresses(), parcel.label().toBroker()), 0);
        if (!hand(address, parcel.forwarded(), true)) {
            throw new HeldUpException(
                    "The memory for forwarding is used up. If this lasts, raise MESSAGE_FORWARD_SIZE on its endpoint.");
        }
        if (network.reach(address) instanceof Reach.Down down) {
            tell(arrival, "Forwarder %s holds the message back. %s".formatted(router().ownInstance(), down.reason()));
        }
    }

    /** Says why a parcel is dropped: to its sender, and once to the log. */
    void drop(Arrivals.Arrival arrival, String reason) {
        Label label = arrival.parcel().label();
        if (warned.size() == REMEMBERED_WARNINGS) {
            warned.clear();
        }
        if (warned.add(reason)) {
            LOG.warn(
                    "A message from '{}' to '{}' that came from {} is dropped, and its sender will retry. {}",
                    Parcel.oneLine(label.fromService()),
                    Parcel.oneLine(label.toService()),
                    arrival.from().neighbour(),
                    Parcel.oneLine(reason));
        }
        tell(arrival, "Broker %s has dropped the message. %s".formatted(router().ownInstance(), reason));
    }

    /** Sends all that can go. */
    void flush() {
        depot.release(engine.now() - engine.limits().pace().longestDelay(), this::sendIfFree);
        packets.forEach((link, packet) -> link.send(packet.toBytes()));
        packets.clear();
    }

    private void tell(Arrivals.Arrival arrival, String text) {
        if (arrival.parcel().form() != Parcel.Form.NOTICE) {
            sendBack(
                    arrival,
                    Parcel.notice(arrival.parcel().label().reversed(router().ownInstance()), engine.now(), text));
        }
    }

    /** Null for this broker itself, which a route can come to name after a dialog has set out. */
    private Router.@Nullable Via via(String service, @Nullable String instance, UUID conversation) {
        Router router = router();
        Admission.obstacle(router.catalog()).ifPresent(reason -> {
            throw new HeldUpException(reason);
        });
        Router.Way way = router.to(service, instance, conversation);
        if (way instanceof Router.Nowhere nowhere) {
            throw new HeldUpException(nowhere.reason());
        }
        if (!(way instanceof Router.Via via)) {
            return null;
        }
        Neighbours.obstacle(engine).ifPresent(reason -> {
            throw new HeldUpException(reason);
        });
        return via;
    }

    // Unless a broker is named, the addresses may be different brokers, and two of them must not get a first message.
    private Address choose(Router.Via via, int attempts) {
        List<Address> addresses = via.addresses();
        for (int i = 0; via.instance() != null && i < addresses.size(); i++) {
            Address address = addresses.get((attempts + i) % addresses.size());
            if (!(network.reach(address) instanceof Reach.Down)) {
                return address;
            }
        }
        return addresses.get(0);
    }

    private boolean hand(Address address, Parcel parcel, boolean forwarded) {
        long limit = (long) engine.catalogs()
                        .current()
                        .listener()
                        .map(Listener::forwardMegabytes)
                        .orElse(0)
                << 20;
        return (!depot.holdsFor(address) && sendIfFree(address, parcel))
                || depot.hold(new Depot.Held(address, parcel, engine.now(), forwarded), limit);
    }

    private boolean sendIfFree(Address address, Parcel parcel) {
        if (network.reach(address) instanceof Reach.Up up && up.link().backlog() < Link.FULL_BACKLOG) {
            send(up.link(), parcel);
            return true;
        }
        return false;
    }

    private Optional<String> await(Address address) {
        Optional<String> obstacle = obstacleAt(address);
        // One that has cleared just now is recorded as something that it never is, and so counts as a change.
        awaited.putIfAbsent(address, obstacle.or(() -> Optional.of("")));
        return obstacle;
    }

    private Optional<String> obstacleAt(Address address) {
        Reach reach = network.reach(address);
        if (reach instanceof Reach.Up up) {
            return up.link().backlog() < Link.FULL_BACKLOG
                    ? Optional.empty()
                    : Optional.of("The link to " + address + " is full just now.");
        }
        return Optional.of(
                reach instanceof Reach.Down down ? down.reason() : "A connection to " + address + " is being made.");
    }
}
