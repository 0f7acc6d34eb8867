package dev.parley.amqp.protocol;

import dev.parley.BrokerException;
import dev.parley.amqp.client.Conditions;
import dev.parley.amqp.client.Departure;
import dev.parley.amqp.client.SharedResources;
import dev.parley.amqp.limit.AmqpLimits;
import dev.parley.amqp.limit.Workers;
import dev.parley.runtime.config.PortSettings;
import dev.parley.transport.NetworkThreads;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.apache.qpid.proton.amqp.transport.ConnectionError;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The listening socket and its connections. Only the event loop uses its state. */
public final class AmqpPort extends ChannelInitializer<SocketChannel> {
    private static final Logger LOG = LoggerFactory.getLogger(AmqpPort.class);

    private static final int MOST_SIGN_ONS = 2;

    /** The sockets beyond the limit of connections, on which clients sign on and can be told of that limit. */
    private static final int SPARE_SOCKETS = 64;

    private static final long STOP_SECONDS = 10;

    private final PortSettings settings;
    private final SharedResources shared;
    private final NetworkThreads threads = new NetworkThreads("parley-amqp");
    private final Workers workers;
    private final Workers signOns;
    private final SignOnThrottle throttle = new SignOnThrottle();
    private final Set<AmqpConnection> sockets = new HashSet<>();
    private final Set<AmqpConnection> admitted = new HashSet<>();
    private int endpoints;
    private boolean stopping;

    /** Whether the limit of sockets has been logged since they last fell to half of it. */
    private boolean warned;

    /** {@code hostThreads} run all that can block. */
    public AmqpPort(PortSettings settings, SharedResources shared, Executor hostThreads) {
        this.settings = settings;
        this.shared = shared;
        workers = new Workers(hostThreads, AmqpLimits.WORKERS);
        signOns = new Workers(hostThreads, MOST_SIGN_ONS);
    }

    /** Returns the address that it listens on. */
    public InetSocketAddress open() {
        ChannelFuture bound = threads.await(() -> new ServerBootstrap()
                .group(threads.loop())
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childHandler(this)
                .bind(settings.address()));
        if (!bound.isSuccess()) {
            close();
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "The AMQP port cannot listen on %s: %s. Free the port, or change 'amqpPort' or 'amqpAddress'."
                            .formatted(place(settings.address()), bound.cause().getMessage()),
                    bound.cause());
        }
        retryRefusedWork();
        return (InetSocketAddress) bound.channel().localAddress();
    }

    /** Tells the clients, and waits until their last outcomes are stored. */
    public void close() {
        if (threads.loop().isShuttingDown()) {
            return;
        }
        shared.monitor().close();
        CountDownLatch released = new CountDownLatch(1);
        threads.onLoop(() -> closeConnections(released::countDown));
        try {
            if (!released.await(STOP_SECONDS, TimeUnit.SECONDS)) {
                LOG.warn(
                        "Some AMQP clients are still at work as the broker stops. What they have not committed is rolled back.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        threads.stopAfter(() -> {});
    }

    public static String place(InetSocketAddress address) {
        return NetUtil.toSocketAddressString(NetUtil.toAddressString(address.getAddress()), address.getPort());
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing follows on a refused socket's end.
    protected void initChannel(SocketChannel socket) {
        int most = shared.limits().connections() + SPARE_SOCKETS;
        if (sockets.size() >= most || stopping) {
            if (!warned && !stopping) {
                LOG.warn(
                        "The AMQP port has its limit of {} sockets, and closes new ones. Find the client that holds them open, or raise 'amqpMaxConnections'.",
                        most);
            }
            warned = true;
            shared.monitor().connectionRefused();
            socket.close();
            return;
        }
        warned &= sockets.size() > most / 2;
        SSLContext tls = settings.tls();
        if (tls != null) {
            SSLEngine engine = tls.createSSLEngine();
            engine.setUseClientMode(false);
            engine.setEnabledProtocols(new String[] {"TLSv1.3", "TLSv1.2"});
            socket.pipeline().addLast(new ClearTextCheck(), new SslHandler(engine, threads.handshakes()));
        }
        sockets.add(new AmqpConnection(this, socket));
    }

    SharedResources shared() {
        return shared;
    }

    Executor workers() {
        return workers;
    }

    Executor signOns() {
        return signOns;
    }

    SignOnThrottle throttle() {
        return throttle;
    }

    /** Runs a task on the event loop, unless that has stopped. For any thread. */
    @SuppressWarnings("FutureReturnValueIgnored") // No timer is cancelled.
    void after(Duration delay, Runnable task) {
        try {
            threads.after(delay, task);
        } catch (RejectedExecutionException stopped) {
            LOG.trace("The AMQP port is closed.", stopped);
        }
    }

    /** Returns false if there are too many connections. */
    boolean admit(AmqpConnection connection) {
        admitted.removeIf(other -> other.released().isDone());
        return admitted.size() < shared.limits().connections() && admitted.add(connection);
    }

    void forget(AmqpConnection connection) {
        sockets.remove(connection);
        admitted.remove(connection);
    }

    /** Returns the new count of all connections' sessions and links. */
    int countEndpoints(int more) {
        endpoints += more;
        return endpoints;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A release never fails.
    private void closeConnections(Runnable done) {
        stopping = true;
        ErrorCondition why = Conditions.of(
                ConnectionError.CONNECTION_FORCED, "The broker is stopping. Connect again when it is back.");
        sockets.forEach(connection -> connection.execute(() -> connection.close(why, Departure.DISMISSED)));
        CompletableFuture.allOf(sockets.stream().map(AmqpConnection::released).toArray(CompletableFuture<?>[]::new))
                .thenRun(done);
    }

    private void retryRefusedWork() {
        workers.startIfNeeded();
        signOns.startIfNeeded();
        after(Duration.ofSeconds(1), this::retryRefusedWork);
    }
}
