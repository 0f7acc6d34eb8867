package dev.parley.admin.http;

import dev.parley.BrokerException;
import dev.parley.transport.NetworkThreads;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.net.URI;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The listening socket, and the limits on connections and requests. It closes when its event loop stops. */
final class HttpPort extends ChannelInitializer<SocketChannel> {

    static final int MOST_CONNECTIONS = 128;
    static final int LARGEST_PART = 16 * 1024;
    static final int LARGEST_UPLOAD = 16 * 1024 * 1024;

    private static final Logger LOG = LoggerFactory.getLogger(HttpPort.class);

    private final HttpOptions options;
    private final NetworkThreads threads;
    private final ApiRoutes routes;

    /** Used only on the event loop's thread. */
    private int connections;

    /** Whether the limit has been logged since the connections last fell to half of it. Only for the event loop. */
    private boolean warned;

    HttpPort(HttpOptions options, NetworkThreads threads, ApiRoutes routes) {
        this.options = options;
        this.threads = threads;
        this.routes = routes;
    }

    /** Returns the address of the console. */
    URI open() {
        ChannelFuture bound = threads.await(() -> new ServerBootstrap()
                .group(threads.loop())
                .channel(NioServerSocketChannel.class)
                .childHandler(this)
                .bind(options.address()));
        if (!bound.isSuccess()) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "The HTTP API cannot listen on %s: %s. Free the port, or change 'httpPort' or 'httpAddress'."
                            .formatted(
                                    place(options.address().getPort()),
                                    bound.cause().getMessage()),
                    bound.cause());
        }
        int port = ((InetSocketAddress) bound.channel().localAddress()).getPort();
        return URI.create((options.tls() == null ? "http://" : "https://") + place(port) + "/");
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing follows on a connection's end.
    protected void initChannel(SocketChannel channel) {
        if (connections == MOST_CONNECTIONS) {
            if (!warned) {
                LOG.warn(
                        "The HTTP API has its limit of {} connections, and closes new ones. Find the client that holds them open.",
                        MOST_CONNECTIONS);
            }
            warned = true;
            channel.close();
            return;
        }
        warned &= connections > MOST_CONNECTIONS / 2;
        connections++;
        HttpConnection connection = new HttpConnection(channel, threads, routes, () -> connections--);
        SSLContext tls = options.tls();
        if (tls != null) {
            SSLEngine engine = tls.createSSLEngine();
            engine.setUseClientMode(false);
            engine.setEnabledProtocols(new String[] {"TLSv1.3"});
            channel.pipeline().addLast(new SslHandler(engine));
        }
        channel.pipeline()
                .addLast(
                        new HttpServerCodec(LARGEST_PART, LARGEST_PART, LARGEST_PART),
                        new BodyLimit(connection),
                        connection);
    }

    private String place(int port) {
        return NetUtil.toSocketAddressString(
                NetUtil.toAddressString(options.address().getAddress()), port);
    }
}
