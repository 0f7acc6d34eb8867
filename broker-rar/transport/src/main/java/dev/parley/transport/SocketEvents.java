package dev.parley.transport;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;

/** The end of a socket's pipeline, which tells the connection what has happened. */
final class SocketEvents extends ChannelInboundHandlerAdapter {

    private final Connection connection;
    private final Outbox outbox;

    SocketEvents(Connection connection, Outbox outbox) {
        this.connection = connection;
        this.outbox = outbox;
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
            outbox.drainSoon();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable fault) {
        if (fault instanceof Faults.Violation) {
            connection.abort(Faults.explain(fault));
        } else if (!connection.isClosed()) {
            connection.drop(Faults.explain(fault));
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        connection.disconnected();
    }
}
