package dev.parley.transport;

import dev.parley.admin.ConnectionInfo;
import dev.parley.admin.ConnectionInfo.State;
import dev.parley.engine.link.Address;
import dev.parley.engine.link.Link;
import dev.parley.engine.link.Network;
import dev.parley.engine.link.PeerFailure;
import dev.parley.engine.link.PeerPolicy;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.SocketChannel;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One connection with another broker, from its login to its close. Any thread may call the methods of {@link Link} and
 * the queries. The rest runs on the event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Closing cannot fail in a way that matters.
final class PeerConnection implements Link, FrameDecoder.Owner {

    private static final Logger LOG = LoggerFactory.getLogger(PeerConnection.class);

    /**
     * How long a socket stays open after CLOSE. Closing it with unread bytes resets it, which could discard that frame.
     */
    private static final Duration LINGER = Duration.ofSeconds(2);

    private final NetworkInstance network;
    private final SocketChannel channel;
    private final Address address;
    private final @Nullable Connector connector;
    private final ConnectionStats stats;
    private final FrameQueue frames;
    private final LinkHeartbeat heartbeat;
    private volatile State state = State.CONNECTING;
    private volatile boolean paused;
    private boolean hasSentBytes;

    /** Set once the greetings and the TLS handshake are done, so that frames can be sent. */
    private LoginHandler.@Nullable PeerIdentity identity;

    /** Set if this broker has refused the neighbour. */
    private PeerPolicy.@Nullable Refused refusal;

    /**
     * The one pending timer: first the login's deadline, then the next heartbeat, and last the end of {@link #LINGER}.
     */
    private @Nullable Future<?> timer;

    /** {@code connector} is null if the neighbour opened the connection. */
    PeerConnection(NetworkInstance network, SocketChannel channel, Address address, @Nullable Connector connector) {
        this.network = network;
        this.channel = channel;
        this.address = address;
        this.connector = connector;
        stats = new ConnectionStats(network.clock(), address, connector == null);
        frames = new FrameQueue(channel, network);
        heartbeat = new LinkHeartbeat(network.limits());
    }

    @Override
    public void send(byte[] packet) {
        if (packet.length > LARGEST_PACKET) {
            throw new IllegalArgumentException("A packet of " + packet.length + " bytes exceeds " + LARGEST_PACKET);
        }
        if (!isOpen()) {
            return;
        }
        if (frames.offer(new Frame(Frame.Type.PACKET, packet))) {
            stats.sent(packet);
        } else {
            abort("More than " + (FrameQueue.LARGEST_BACKLOG >> 20) + " MiB were waiting to be read.");
        }
    }

    @Override
    public long backlog() {
        return frames.backlog();
    }

    @Override
    public boolean isOpen() {
        return state == State.LOGGED_IN;
    }

    @Override
    public void pauseReading(boolean pause) {
        paused = pause;
        onLoop(() -> channel.config().setAutoRead(!paused || isClosed()));
    }

    @Override
    public void abort(String reason) {
        abort(PeerFailure.other(reason));
    }

    void abort(PeerFailure failure) {
        onLoop(() -> closeTellingPeer(failure, failure));
    }

    @Override
    public String neighbour() {
        return address.toString();
    }

    boolean isAccepted() {
        return connector == null;
    }

    @Override
    public boolean isClosed() {
        return state == State.CLOSED;
    }

    ConnectionInfo describe() {
        return stats.describe(state, paused, backlog());
    }

    void start() {
        network.registry().add(this);
        channel.closeFuture().addListener(closed -> network.registry().remove(this));
        channel.config().setTcpNoDelay(true).setWriteBufferWaterMark(new WriteBufferWaterMark(128 << 10, 256 << 10));
        channel.pipeline().addLast(new LoginHandler(network, this), new SocketEvents(this, frames));
        Duration limit = network.limits().login();
        setTimer(
                limit,
                () -> drop(PeerFailure.other(
                        (state == State.CONNECTING ? "There was no answer" : "The login did not finish") + " within "
                                + limit.toSeconds()
                                + " seconds. Check the address, and that no firewall is in the way.")));
    }

    void connect(InetSocketAddress target) {
        channel.connect(target).addListener(attempt -> {
            if (!attempt.isSuccess()) {
                drop(SocketErrors.explain(attempt.cause()));
            }
        });
    }

    void connected() {
        if (state == State.CONNECTING) {
            state = State.CONNECTED;
        }
    }

    @Override
    public void heard() {
        hasSentBytes = true;
        heartbeat.heard();
    }

    void identified(LoginHandler.PeerIdentity neighbour) {
        identity = neighbour;
        recheck();
        if (!isClosed()) {
            frames.writeNow(new Frame(Frame.Type.ADMIT, neighbour.greetings()));
        }
    }

    /** Closes the connection unless the policy admits the neighbour. */
    void recheck() {
        if (identity == null || isClosed()) {
            return;
        }
        PeerPolicy.Verdict verdict = network.admit(identity.certificate());
        if (verdict instanceof PeerPolicy.Admitted admitted) {
            stats.admitted(admitted, identity.cipher());
        } else if (verdict instanceof PeerPolicy.Refused refused) {
            refusal = refused;
            closeTellingPeer(
                    new PeerFailure(refused.cause(), refused.reason()),
                    new PeerFailure(refused.cause(), refused.forNeighbour()));
        }
    }

    void read(Frame frame) {
        switch (frame.type()) {
            case PACKET -> {
                stats.received(frame.payload());
                network.listener().received(this, frame.payload());
            }
            case ADMIT -> logIn(frame.payload());
            case CLOSE ->
                drop(
                        frame.payload().length == 0 && isOpen()
                                ? null
                                : PeerFailure.decode(frame.payload()).after("The other broker says:"));
            case PULSE -> {}
        }
    }

    void disconnected() {
        // A client that connects and sends nothing is probably a load balancer's health check, and no failure.
        drop(isAccepted() && !hasSentBytes ? null : SocketErrors.HUNG_UP);
    }

    void shutDown() {
        closeTellingPeer(null, PeerFailure.other("It is shutting down, or its endpoint was stopped or changed."));
        drop(null);
    }

    /** Closes the socket at once, and sends no reason. The failure is null if nothing is wrong. */
    void drop(@Nullable PeerFailure failure) {
        end(failure);
        cancelTimer();
        // Bypass the TLS handler, which would wait until it has written its close_notify.
        ChannelHandlerContext first = channel.pipeline().firstContext();
        if (first != null) {
            first.close();
        }
    }

    private void logIn(byte[] greetings) {
        int limit = network.limits().neighbours();
        if (identity == null || !Arrays.equals(greetings, identity.greetings())) {
            abort("The greetings were altered on their way. Check what stands between the brokers.");
        } else if (isAccepted() && network.registry().accepted(true).size() >= limit) {
            abort("The listening broker has " + limit + " neighbours, which is its limit. Use a forwarder.");
        } else {
            stats.loggedIn();
            state = State.LOGGED_IN;
            setTimer(network.limits().pulse(), this::beat);
            LOG.debug("The connection with {} has logged in.", address);
            if (connector != null) {
                connector.loggedIn(this);
            }
            network.listener().changed();
        }
    }

    private void beat() {
        switch (heartbeat.beat(describe())) {
            case SILENT ->
                drop(PeerFailure.other(
                        "Nothing was heard for " + network.limits().silence().toSeconds()
                                + " seconds. Check the other broker and the network."));
            case IDLE -> closeTellingPeer(null, PeerFailure.other(""));
            case ALIVE -> {
                setTimer(network.limits().pulse(), this::beat);
                if (channel.isWritable()) {
                    frames.writeNow(new Frame(Frame.Type.PULSE, new byte[0]));
                }
            }
        }
    }

    /** Sends CLOSE if frames can be sent yet, and gives the neighbour time to close the socket. */
    private void closeTellingPeer(@Nullable PeerFailure failure, PeerFailure forNeighbour) {
        if (isClosed()) {
            return;
        }
        end(failure);
        setTimer(LINGER, () -> drop(null));
        channel.config().setAutoRead(true);
        if (identity != null) {
            frames.writeNow(Frame.close(forNeighbour));
        } else {
            channel.shutdownOutput();
        }
    }

    private void end(@Nullable PeerFailure failure) {
        if (isClosed()) {
            return;
        }
        if (failure != null) {
            stats.failed(failure.reason());
            ConnectionInfo closed = stats.describe(State.CLOSED, false, 0);
            network.registry()
                    .failed(
                            closed,
                            address,
                            failure.reason(),
                            refusal == null || identity == null
                                    ? null
                                    : new Network.Refusal(closed, identity.certificate(), refusal));
        }
        if (connector != null) {
            connector.closed(failure);
        }
        state = State.CLOSED;
        frames.discard();
        network.listener().changed();
    }

    private void onLoop(Runnable task) {
        if (channel.eventLoop().inEventLoop()) {
            task.run();
        } else {
            network.threads().onLoop(task);
        }
    }

    private void setTimer(Duration delay, Runnable task) {
        cancelTimer();
        timer = network.threads().after(delay, task);
    }

    private void cancelTimer() {
        if (timer != null) {
            timer.cancel(false);
        }
    }
}
