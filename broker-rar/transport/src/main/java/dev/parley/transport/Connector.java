package dev.parley.transport;

import dev.parley.engine.link.Address;
import dev.parley.engine.link.Link;
import dev.parley.engine.link.PeerFailure;
import dev.parley.engine.link.Reachability;
import io.netty.channel.ChannelException;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Connects to one address, and retries with back-off. Any thread may call {@link #reach}. The rest runs on the event
 * loop.
 */
final class Connector {

    private final NetworkInstance network;
    private final Address address;

    /** Set from the start of an attempt until another may start. */
    private final AtomicBoolean busy = new AtomicBoolean();

    private volatile Reachability reach = new Reachability.Connecting();
    private long idleSince = System.nanoTime();
    private int failures;

    /** Which of the host's IP addresses is tried. It moves on when one fails. */
    private int addressIndex;

    Connector(NetworkInstance network, Address address) {
        this.network = network;
        this.address = address;
    }

    Reachability reach() {
        if (!busy.get() && busy.compareAndSet(false, true)) {
            network.threads().onLoop(this::attempt);
        }
        return reach;
    }

    /** Returns true, and makes no further attempt, if nobody has asked for this address for a long time. */
    boolean retireIfUnused() {
        return System.nanoTime() - idleSince > network.limits().idle().toNanos() && busy.compareAndSet(false, true);
    }

    void loggedIn(Link link) {
        failures = 0;
        reach = new Reachability.Up(link);
    }

    /** The failure is null if the connection was merely idle. */
    @SuppressWarnings("FutureReturnValueIgnored") // The pause is never cut short.
    void closed(@Nullable PeerFailure failure) {
        if (failure == null) {
            reach = new Reachability.Connecting();
            allowRetry();
            return;
        }
        if (!(reach instanceof Reachability.Up)) {
            addressIndex++;
        }
        reach = new Reachability.Down(failure.after("The connection to " + address + " failed."));
        network.threads().after(NetworkLimits.backOff(++failures), () -> {
            allowRetry();
            network.listener().changed();
        });
    }

    private void allowRetry() {
        idleSince = System.nanoTime();
        busy.set(false);
    }

    private void attempt() {
        SocketChannel channel;
        try {
            channel = new NioSocketChannel();
        } catch (ChannelException e) {
            closed(PeerFailure.other("No socket can be opened: " + SocketErrors.words(e)
                    + ". Check this process's limit of open files."));
            return;
        }
        PeerConnection connection = new PeerConnection(network, channel, address, this);
        int choice = addressIndex;
        network.threads().loop().register(channel).addListener(registered -> {
            if (registered.isSuccess()) {
                connection.start();
                network.threads().lookups().execute(() -> lookUp(connection, choice));
            } else {
                closed(SocketErrors.explain(registered.cause()));
            }
        });
    }

    private void lookUp(PeerConnection connection, int choice) {
        if (connection.isClosed()) {
            return;
        }
        try {
            InetAddress[] all = InetAddress.getAllByName(address.host());
            InetSocketAddress chosen = new InetSocketAddress(all[Math.floorMod(choice, all.length)], address.port());
            network.threads().onLoop(() -> connection.connect(chosen));
        } catch (UnknownHostException e) {
            network.threads()
                    .onLoop(() -> connection.drop(PeerFailure.other(
                            "The host " + address.host() + " is not known. Check the route's ADDRESS.")));
        }
    }
}
