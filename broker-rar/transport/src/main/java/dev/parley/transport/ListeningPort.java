package dev.parley.transport;

import dev.parley.engine.link.Network;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The listening socket. It closes when its event loop stops. Only one thread at a time may open it. */
final class ListeningPort {

    private static final Logger LOG = LoggerFactory.getLogger(ListeningPort.class);

    private final Network.Terms terms;
    private final NetworkThreads threads;
    private final ServerBootstrap bootstrap;
    private @Nullable Channel channel;
    private volatile @Nullable String problem;

    ListeningPort(Network.Terms terms, NetworkThreads threads, Consumer<SocketChannel> accept) {
        this.terms = terms;
        this.threads = threads;
        bootstrap = new ServerBootstrap()
                .group(threads.loop())
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel accepted) {
                        accept.accept(accepted);
                    }
                });
    }

    Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    void open() {
        if (channel != null && channel.isOpen()) {
            return;
        }
        String ip = terms.ip();
        String place = "port " + terms.port() + " of " + (ip == null ? "every interface" : ip);
        InetSocketAddress local =
                ip == null ? new InetSocketAddress(terms.port()) : new InetSocketAddress(ip, terms.port());
        ChannelFuture bound = threads.await(() -> bootstrap.bind(local));
        if (bound.isSuccess()) {
            channel = bound.channel();
            problem = null;
            LOG.info("Parley listens for other brokers on {}.", place);
            return;
        }
        String reason = "This broker cannot listen on " + place + ": " + SocketErrors.words(bound.cause())
                + ". It keeps trying. Free the port, or change LISTENER_PORT or LISTENER_IP.";
        if (!reason.equals(problem)) {
            LOG.warn(reason);
        }
        problem = reason;
    }
}
