package dev.parley.transport;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;

/** The end of a socket's pipeline, which tells the connection what has happened. */
final class SocketEvents extends ChannelInboundHandlerAdapter {

    private final PeerConnection connection;
    private final FrameQueue frames;

    SocketEvents(PeerConnection connection, FrameQueue frames) {
        this.connection = connection;
        this.frames = frames;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        connection.connected();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object frame) {
        connection.read((Frame) frame);
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (context.channel().isWritable()) {
            frames.drainSoon();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable fault) {
        if (fault instanceof SocketErrors.Violation) {
            connection.abort(SocketErrors.explain(fault));
        } else if (!connection.isClosed()) {
            connection.drop(SocketErrors.explain(fault));
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        connection.disconnected();
    }
}
