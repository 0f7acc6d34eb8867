package dev.parley.admin.http;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpRequest;

/** Waits for a request's head, and then collects its body up to the limit for such a request. */
final class BodyLimit extends ChannelInboundHandlerAdapter {

    private final HttpConnection connection;

    BodyLimit(HttpConnection connection) {
        this.connection = connection;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        int limit = message instanceof HttpRequest head ? connection.admit(head) : HttpPort.LARGEST_PART;
        context.pipeline().replace(this, "body", new HttpObjectAggregator(limit) {
            @Override
            protected void handleOversizedMessage(ChannelHandlerContext unused, HttpMessage oversized) {
                connection.refuse(413, "The request's body has more than " + limit + " bytes. Send less.");
            }
        });
        context.fireChannelRead(message);
    }
}
