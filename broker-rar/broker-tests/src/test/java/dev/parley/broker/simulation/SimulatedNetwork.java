package dev.parley.broker.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.admin.ConnectionInfo;
import dev.parley.engine.link.Address;
import dev.parley.engine.link.Link;
import dev.parley.engine.link.Network;
import dev.parley.engine.link.PeerFailure;
import dev.parley.engine.link.PeerPolicy;
import dev.parley.engine.link.Reachability;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/** A network with no sockets. A packet stays in flight until the simulation delivers, repeats or loses it. */
final class SimulatedNetwork {
    private record Packet(End to, ByteBuffer bytes) {}

    private final Map<Integer, Port> listening = new HashMap<>();
    private final List<End> ends = new ArrayList<>();
    private final List<Packet> inFlight = new ArrayList<>();
    private final List<Packet> history = new ArrayList<>();

    Network newPort() {
        return new Port();
    }

    boolean deliverNext() {
        if (inFlight.isEmpty()) {
            return false;
        }
        deliver(inFlight.remove(0));
        return true;
    }

    /** Causes one random fault, such as a cut link or a repeated packet, and returns a description of it. */
    String misbehave(Random random) {
        int fault = random.nextInt(4);
        if (fault == 0 && !ends.isEmpty()) {
            ends.get(random.nextInt(ends.size())).cut();
            return "cut";
        }
        if (fault == 1 && !history.isEmpty()) {
            deliver(history.get(random.nextInt(history.size())));
            return "replayed";
        }
        if (inFlight.isEmpty()) {
            return "idle";
        }
        Packet packet = inFlight.remove(random.nextInt(inFlight.size()));
        if (fault == 2) {
            inFlight.add(packet);
            return "delayed";
        }
        return "lost";
    }

    // Delivers the packet even if its link has closed or its broker has restarted, as a forwarder that held it would.
    private void deliver(Packet packet) {
        Port port = listening.get(packet.to().port.number);
        if (port != null) {
            byte[] bytes = new byte[packet.bytes().remaining()];
            packet.bytes().get(0, bytes);
            port.listener.received(packet.to(), bytes);
        }
    }

    private final class Port implements Network {
        final Map<Address, End> dialled = new HashMap<>();
        Network.Listener listener;
        int number;

        @Override
        public void attach(Network.Listener events, PeerPolicy gate) {
            listener = events;
        }

        @Override
        public void configure(Terms terms) {
            if (terms == null) {
                close();
            } else {
                number = terms.port();
                listening.put(number, this);
            }
        }

        @Override
        public Optional<String> listeningProblem() {
            return Optional.empty();
        }

        @Override
        public Reachability reach(Address address) {
            End end = dialled.get(address);
            if (end != null && end.open) {
                return new Reachability.Up(end);
            }
            Port far = listening.get(address.port());
            if (far == null || !listening.containsValue(this)) {
                return new Reachability.Down(PeerFailure.other("Nothing listens at " + address + "."));
            }
            end = new End(this);
            end.other = new End(far);
            end.other.other = end;
            dialled.put(address, end);
            ends.add(end);
            listener.changed();
            return new Reachability.Connecting();
        }

        @Override
        public List<Refusal> refusals() {
            return List.of();
        }

        @Override
        public List<ConnectionInfo> connections() {
            return List.of();
        }

        @Override
        public void close() {
            listening.remove(number, this);
            ends.stream()
                    .filter(end -> end.port == this || end.other.port == this)
                    .toList()
                    .forEach(End::cut);
        }
    }

    private final class End implements Link {
        final Port port;
        End other;
        boolean open = true;

        End(Port port) {
            this.port = port;
        }

        void cut() {
            ends.remove(this);
            for (End end : List.of(this, other)) {
                end.open = false;
                end.port.listener.changed();
            }
        }

        @Override
        public void send(byte[] bytes) {
            assertThat(bytes.length).isLessThanOrEqualTo(LARGEST_PACKET);
            if (open) {
                Packet packet = new Packet(other, ByteBuffer.wrap(bytes));
                inFlight.add(packet);
                history.add(packet);
            }
        }

        @Override
        public long backlog() {
            return 0;
        }

        @Override
        public boolean isOpen() {
            return open;
        }

        @Override
        public void pauseReading(boolean paused) {}

        @Override
        public void abort(String reason) {
            throw new AssertionError("A broker has sent what another cannot read. " + reason);
        }

        @Override
        public String neighbour() {
            return "port " + other.port.number;
        }
    }
}
