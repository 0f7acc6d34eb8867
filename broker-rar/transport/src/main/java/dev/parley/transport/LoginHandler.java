package dev.parley.transport;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.ssl.SslHandler;
import java.nio.ByteBuffer;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** Takes a connection through the greetings and the TLS handshake, up to the point where frames can flow. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel.
final class LoginHandler extends ByteToMessageDecoder {

    private final NetworkInstance network;
    private final PeerConnection connection;
    private final Greeting ours;

    LoginHandler(NetworkInstance network, PeerConnection connection) {
        this.network = network;
        this.connection = connection;
        ours = Greeting.ours(network.tls() != null);
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        if (!connection.isAccepted()) {
            greet(context);
        }
        context.fireChannelActive();
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        if (connection.isClosed()) {
            in.skipBytes(in.readableBytes());
            return;
        }
        connection.heard();
        Greeting theirs = Greeting.read(in);
        if (theirs == null) {
            return;
        }
        if (connection.isAccepted()) {
            greet(context);
        }
        ours.conflictWith(theirs).ifPresentOrElse(connection::abort, () -> secure(context, theirs));
    }

    private void greet(ChannelHandlerContext context) {
        context.writeAndFlush(Unpooled.wrappedBuffer(ours.bytes()));
    }

    private void secure(ChannelHandlerContext context, Greeting theirs) {
        byte[] greetings = ByteBuffer.allocate(2 * Greeting.SIZE)
                .put((connection.isAccepted() ? theirs : ours).bytes())
                .put((connection.isAccepted() ? ours : theirs).bytes())
                .array();
        context.pipeline().addAfter(context.name(), null, new FrameDecoder(connection));
        Tls tls = network.tls();
        if (tls == null) {
            connection.identified(new PeerIdentity(greetings, null, null));
        } else {
            SslHandler handler =
                    tls.handler(connection.isAccepted(), network.threads().handshakes());
            handler.handshakeFuture().addListener(handshake -> {
                if (handshake.isSuccess()) {
                    identify(greetings, handler.engine().getSession());
                } else {
                    connection.drop(SocketErrors.explain(handshake.cause()));
                }
            });
            context.pipeline().addAfter(context.name(), null, handler);
        }
        context.pipeline().remove(this);
    }

    private void identify(byte[] greetings, SSLSession session) {
        try {
            X509Certificate certificate = (X509Certificate) session.getPeerCertificates()[0];
            connection.identified(new PeerIdentity(greetings, certificate, session.getCipherSuite()));
        } catch (SSLPeerUnverifiedException | RuntimeException e) {
            connection.drop(SocketErrors.explain(e));
        }
    }

    /** What is known of a neighbour before the policy is asked. Clear text has no certificate and no cipher. */
    @SuppressWarnings("ArrayRecordComponent")
    record PeerIdentity(
            byte[] greetings,
            @Nullable X509Certificate certificate,
            @Nullable String cipher) {}
}
