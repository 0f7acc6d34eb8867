package dev.parley.transport;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The frames that wait for one socket. Any thread adds packets, and the loop writes all that have gathered with one
 * flush. They are copied to the socket's buffers only as fast as those drain.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel.
final class FrameQueue {

    /** A safety limit, far above what a sender queues if it watches {@link #backlog()}. */
    static final int LARGEST_BACKLOG = 32 << 20;

    private static final int LARGE_BACKLOG = 128 << 10;
    private static final int BATCH = 64 << 10;

    private final Channel channel;
    private final NetworkInstance network;
    private final Queue<Frame> waiting = new ConcurrentLinkedQueue<>();
    private final AtomicLong backlog = new AtomicLong();
    private final AtomicBoolean due = new AtomicBoolean();
    private long number;

    FrameQueue(Channel channel, NetworkInstance network) {
        this.channel = channel;
        this.network = network;
    }

    long backlog() {
        return backlog.get();
    }

    /** False if there is no room. */
    boolean offer(Frame frame) {
        if (backlog.get() > LARGEST_BACKLOG) {
            return false;
        }
        backlog.addAndGet(frame.size());
        waiting.add(frame);
        drainSoon();
        return true;
    }

    void drainSoon() {
        if (due.compareAndSet(false, true)) {
            network.threads().onLoop(this::drain);
        }
    }

    /** Writes a frame ahead of those that wait. On the loop only. */
    void writeNow(Frame frame) {
        ByteBuf bytes = channel.alloc().ioBuffer(frame.size());
        frame.write(bytes, number++);
        channel.writeAndFlush(bytes);
    }

    void discard() {
        for (Frame frame = waiting.poll(); frame != null; frame = waiting.poll()) {
            backlog.addAndGet(-frame.size());
        }
    }

    private void drain() {
        due.set(false);
        while (channel.isWritable() && !waiting.isEmpty()) {
            ByteBuf batch = channel.alloc().ioBuffer((int) Math.min(backlog.get(), BATCH));
            Frame frame;
            while (batch.readableBytes() < BATCH && (frame = waiting.poll()) != null) {
                frame.write(batch, number++);
            }
            int size = batch.readableBytes();
            channel.write(batch).addListener(done -> written(size));
        }
        channel.flush();
    }

    private void written(int size) {
        long left = backlog.addAndGet(-size);
        if (left < LARGE_BACKLOG && left + size >= LARGE_BACKLOG) {
            network.listener().changed();
        }
    }
}
