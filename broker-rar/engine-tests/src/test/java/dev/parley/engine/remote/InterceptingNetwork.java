package dev.parley.engine.remote;

import dev.parley.admin.ConnectionInfo;
import dev.parley.engine.link.Address;
import dev.parley.engine.link.Link;
import dev.parley.engine.link.Network;
import dev.parley.engine.link.PeerPolicy;
import dev.parley.engine.link.Reachability;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A real network that lets a test drop, change or repeat each incoming packet. */
record InterceptingNetwork(Network real, BiConsumer<byte[], Consumer<byte[]>> tap) implements Network {
    @Override
    public void attach(Network.Listener listener, PeerPolicy gate) {
        real.attach(
                new Network.Listener() {
                    @Override
                    public void received(Link from, byte[] packet) {
                        tap.accept(packet, passed -> listener.received(from, passed));
                    }

                    @Override
                    public void changed() {
                        listener.changed();
                    }
                },
                gate);
    }

    @Override
    public void configure(Terms terms) {
        real.configure(terms);
    }

    @Override
    public Optional<String> listeningProblem() {
        return real.listeningProblem();
    }

    @Override
    public Reachability reach(Address address) {
        return real.reach(address);
    }

    @Override
    public List<Refusal> refusals() {
        return real.refusals();
    }

    @Override
    public List<ConnectionInfo> connections() {
        return real.connections();
    }

    @Override
    public void close() {
        real.close();
    }
}
