package dev.parley.admin.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.admin.http.exchange.HttpStatusException;
import dev.parley.admin.http.exchange.Json;
import dev.parley.admin.http.exchange.Request;
import dev.parley.admin.http.exchange.Response;
import dev.parley.transport.NetworkThreads;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection, which carries one request. Only the event loop's thread uses its state. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails ends the connection, and nobody is left to tell.
final class HttpConnection extends SimpleChannelInboundHandler<FullHttpRequest> {

    private static final Logger LOG = LoggerFactory.getLogger(HttpConnection.class);
    private static final String LINES = "application/x-ndjson";
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration UPLOAD_TIMEOUT = Duration.ofSeconds(60);
    private static final Duration RESPONSE_TIMEOUT = Duration.ofSeconds(60);

    private final Channel channel;
    private final NetworkThreads threads;
    private final ApiRoutes routes;
    private final Runnable onFinished;
    private @Nullable Future<?> deadline;
    private boolean asked;
    private boolean streaming;
    private int unfinished = 1;

    /**
     * @param onFinished runs once the connection has closed and its work has ended, so that a client cannot get around
     *     the limit on connections by hanging up
     */
    HttpConnection(Channel channel, NetworkThreads threads, ApiRoutes routes, Runnable onFinished) {
        this.channel = channel;
        this.threads = threads;
        this.routes = routes;
        this.onFinished = onFinished;
        closeAfter(REQUEST_TIMEOUT);
        channel.closeFuture().addListener(closed -> {
            cancelDeadline();
            finishOne();
        });
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest message) {
        if (asked) {
            return;
        }
        if (message.decoderResult().isFailure()) {
            refuse(
                    400,
                    "The request is not HTTP, or its address or headers are too long: the limit is "
                            + HttpPort.LARGEST_PART + " bytes each. Send less.");
            return;
        }
        Request request;
        try {
            request = read(message, message.content().toString(UTF_8));
        } catch (IllegalArgumentException e) {
            refuse(400, "The request's address has a broken escape. Write a percent sign as %25.");
            return;
        }
        asked = true;
        cancelDeadline();
        unfinished++;
        threads.workers().execute(() -> {
            Response response = routes.answer(request, progress -> report(request, progress));
            // Netty is called only on the event loop, so that it leaves no thread-locals on other threads.
            threads.onLoop(() -> {
                closeAfter(RESPONSE_TIMEOUT);
                send(response).addListener(ChannelFutureListener.CLOSE);
                finishOne();
            });
        });
    }

    /**
     * Sends an error and leaves the connection open, because closing it while the client still sends would lose the
     * answer.
     */
    void refuse(int status, String reason) {
        if (!asked) {
            asked = true;
            send(Response.error(status, reason));
        }
    }

    /** Decides from a request's head how many bytes its body may have. An upload gets more time too. */
    int admit(HttpRequest head) {
        try {
            if (head.decoderResult().isSuccess() && routes.isUpload(read(head, ""))) {
                cancelDeadline();
                closeAfter(UPLOAD_TIMEOUT);
                return HttpPort.LARGEST_UPLOAD;
            }
        } catch (IllegalArgumentException e) {
            LOG.trace("A broken address is refused once the whole request has come.", e);
        }
        return HttpPort.LARGEST_PART;
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        // The message of a TLS fault can quote what was sent, token and all.
        LOG.debug("An HTTP connection from {} has failed with {}.", channel.remoteAddress(), cause.getClass());
        channel.close();
    }

    private Request read(HttpRequest message, String body) {
        Map<String, String> headers = new HashMap<>();
        for (Map.Entry<String, String> header : message.headers()) {
            headers.merge(header.getKey().toLowerCase(Locale.ROOT), header.getValue(), (one, more) -> one + "," + more);
        }
        QueryStringDecoder address = new QueryStringDecoder(message.uri());
        return new Request(
                message.method().name(),
                address.path(),
                address.parameters(),
                headers,
                body,
                ((InetSocketAddress) channel.remoteAddress()).getAddress().getHostAddress());
    }

    /** Called on a worker. A client that has hung up stops the work. */
    private void report(Request request, Object progress) {
        if (!channel.isOpen()) {
            throw new HttpStatusException(400, "The connection was closed, so the work was stopped.");
        }
        if (request.header("accept").filter(types -> types.contains(LINES)).isPresent()) {
            threads.onLoop(() -> {
                if (!streaming) {
                    streaming = true;
                    HttpResponse head = head(Response.text(200, LINES, ""));
                    HttpUtil.setTransferEncodingChunked(head, true);
                    channel.write(head);
                }
                channel.writeAndFlush(new DefaultHttpContent(Unpooled.copiedBuffer(Json.line(progress) + "\n", UTF_8)));
            });
        }
    }

    private ChannelFuture send(Response response) {
        byte[] body = response.body();
        if (!streaming) {
            HttpResponse head = head(response);
            HttpUtil.setContentLength(head, body.length);
            channel.write(head);
        }
        return channel.writeAndFlush(new DefaultLastHttpContent(Unpooled.wrappedBuffer(body)));
    }

    private static HttpResponse head(Response response) {
        HttpResponse head =
                new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(response.status()));
        response.headers().forEach(head.headers()::set);
        HttpUtil.setKeepAlive(head, false);
        return head;
    }

    private void finishOne() {
        if (--unfinished == 0) {
            onFinished.run();
        }
    }

    private void closeAfter(Duration time) {
        if (channel.isOpen()) {
            deadline = threads.after(time, channel::close);
        }
    }

    private void cancelDeadline() {
        if (deadline != null) {
            deadline.cancel(false);
        }
    }
}
