package dev.parley.amqp.protocol;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import javax.net.ssl.SSLException;

/** Refuses a client that does not begin with TLS. Netty would take AMQP's header for the start of a long record, and wait. */
final class ClearTextCheck extends ChannelInboundHandlerAdapter {
    private static final byte HANDSHAKE_RECORD = 22;

    @Override
    public void channelRead(ChannelHandlerContext context, Object input) {
        ByteBuf bytes = (ByteBuf) input;
        if (bytes.getByte(bytes.readerIndex()) == HANDSHAKE_RECORD) {
            context.fireChannelRead(bytes).pipeline().remove(this);
        } else {
            bytes.release();
            context.fireExceptionCaught(new SSLException("The client has sent clear text."));
        }
    }
}
