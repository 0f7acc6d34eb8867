package dev.parley.amqp.protocol;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.qpid.proton.engine.Transport;
import org.jspecify.annotations.Nullable;

/** Moves bytes between a socket and Proton, as fast as both ends take them, and notices when the client has gone silent. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel, and that is the event which counts.
final class ProtonChannel extends ChannelInboundHandlerAdapter {
    /** How long a client has to read why it is being closed. */
    private static final Duration LAST_WORDS = Duration.ofSeconds(1);

    private static final long SHORTEST_TICK_MILLIS = 20;

    /** What the bytes are for. */
    interface Owner {
        /** How many bytes Proton may be given at once. With 0, {@link #resume} must be called later. */
        int readLimit();

        /** Proton has read or written something. */
        void progressed();

        void failed(Throwable cause);

        void wentSilent();

        /** It has not been read for the idle timeout, so nobody knows whether the client is still there. */
        void wentUnread();

        void disconnected();
    }

    private final Channel channel;
    private final Transport transport;
    private final Owner owner;
    private final long idleMillis;
    private final Deque<ByteBuf> input = new ArrayDeque<>();
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean tasksScheduled = new AtomicBoolean();

    private long lastActivity = now();
    private long lastReadable = now();
    private @Nullable Future<?> tick;
    private boolean ending;

    ProtonChannel(Channel channel, Transport transport, Owner owner, Duration idleTimeout) {
        this.channel = channel;
        this.transport = transport;
        this.owner = owner;
        idleMillis = idleTimeout.toMillis();
    }

    /** Runs a task on the event loop, and then writes what it has given Proton. For any thread. */
    void execute(Runnable task) {
        tasks.add(task);
        if (tasksScheduled.compareAndSet(false, true)) {
            try {
                channel.eventLoop().execute(this::runTasks);
            } catch (RejectedExecutionException stopped) {
                tasks.clear();
            }
        }
    }

    /** For any thread. */
    boolean isOpen() {
        return channel.isOpen();
    }

    /** For any thread. */
    void resume() {
        execute(() -> {});
    }

    /** Sends the heartbeats that the client has asked for, and expects its own. Call it once the connection's open is on its way. */
    void startHeartbeats() {
        // Proton has now announced the timeout. It must not apply it, as it cannot tell when reading has been paused.
        transport.pending();
        transport.setIdleTimeout(0);
        tick();
    }

    /** Drops all further input, and closes the socket once the client has had time to read the output. */
    void end() {
        if (!ending) {
            ending = true;
            channel.eventLoop().schedule(() -> channel.close(), LAST_WORDS.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        input.add((ByteBuf) bytes);
        lastActivity = now();
        lastReadable = lastActivity;
        exchange();
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (channel.isWritable()) {
            lastActivity = now();
            resume();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        ending = true;
        input.forEach(ByteBuf::release);
        input.clear();
        Optional.ofNullable(tick).ifPresent(next -> next.cancel(false));
        owner.disconnected();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        owner.failed(cause);
        channel.close();
    }

    private void runTasks() {
        tasksScheduled.set(false);
        for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
            guard(task);
        }
        exchange();
    }

    private void exchange() {
        guard(this::read);
        try {
            write();
        } catch (RuntimeException | OutOfMemoryError e) {
            owner.failed(e);
            channel.close();
        }
        // A client that does not read must not pile up answers.
        channel.config().setAutoRead(ending || (input.isEmpty() && owner.readLimit() > 0 && channel.isWritable()));
    }

    private void guard(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
            owner.failed(e);
        }
    }

    private void read() {
        while (!input.isEmpty()) {
            ByteBuf bytes = input.getFirst();
            if (ending || !bytes.isReadable() || transport.capacity() <= 0) {
                input.removeFirst().release();
                continue;
            }
            int count = Math.min(Math.min(bytes.readableBytes(), transport.capacity()), owner.readLimit());
            if (count == 0) {
                return;
            }
            transport.tail().put(bytes.nioBuffer(bytes.readerIndex(), count));
            bytes.skipBytes(count);
            transport.process();
            owner.progressed();
        }
    }

    private void write() {
        boolean wrote = false;
        while (channel.isWritable() && transport.pending() > 0) {
            int count = transport.pending();
            channel.write(
                    channel.alloc().ioBuffer(count).writeBytes(transport.head().duplicate()), channel.voidPromise());
            transport.pop(count);
            wrote = true;
        }
        if (wrote) {
            channel.flush();
            owner.progressed();
        }
    }

    private void tick() {
        long now = now();
        if (owner.readLimit() == 0 && channel.isWritable()) {
            lastActivity = now;
        }
        if (owner.readLimit() > 0) {
            lastReadable = now;
        } else if (now - lastReadable >= idleMillis) {
            lastReadable = now;
            owner.wentUnread();
        }
        if (now - lastActivity >= idleMillis) {
            owner.wentSilent();
            return;
        }
        long heartbeat = transport.tick(now);
        long wait = Math.min(lastActivity + idleMillis - now, heartbeat == 0 ? idleMillis : heartbeat - now);
        if (!ending) {
            tick = channel.eventLoop()
                    .schedule(
                            () -> execute(this::tick),
                            Math.max(SHORTEST_TICK_MILLIS, Math.min(wait, idleMillis / 4)),
                            TimeUnit.MILLISECONDS);
        }
    }

    private static long now() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }
}
