package dev.parley.it.benchmark.measurement;

import dev.parley.it.benchmark.app.Payload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** A file made in advance, in which each message is one write. One sync serves all the threads that wait for it. */
final class BareLog implements Ceilings.Loop, AutoCloseable {
    private static final int SIZE = 32 << 20;

    private final FileChannel file;
    private final Lock syncing = new ReentrantLock(true);
    private final List<byte[]> waiting = new ArrayList<>();
    private long appended;
    private long synced;
    private int position;

    BareLog(Path path) throws IOException {
        file = FileChannel.open(
                path, StandardOpenOption.CREATE, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
        // In pages: a larger write may leave the system with larger units to sync.
        for (int at = 0; at < SIZE; at += 4096) {
            file.write(ByteBuffer.allocate(4096));
        }
        file.force(true);
    }

    @Override
    public Callable<Ceilings.Worker> load(int perGroup, int threads) {
        AtomicInteger workers = new AtomicInteger();
        return () -> {
            Iterator<Payload> share = Payload.share(workers.getAndIncrement(), threads, perGroup);
            return tally -> {
                if (!share.hasNext()) {
                    return false;
                }
                byte[] body = share.next().toBytes();
                commit(body);
                tally.add(body);
                return true;
            };
        };
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private void commit(byte[] body) throws IOException {
        long own;
        synchronized (waiting) {
            waiting.add(body);
            own = ++appended;
        }
        // The lock is fair. Otherwise the thread that has just synced would write again before the other threads wake
        // up.
        syncing.lock();
        try {
            if (synced < own) {
                writeWaiting();
            }
        } finally {
            syncing.unlock();
        }
    }

    private void writeWaiting() throws IOException {
        ByteBuffer batch;
        synchronized (waiting) {
            batch = ByteBuffer.allocate(
                    waiting.stream().mapToInt(body -> body.length).sum());
            waiting.forEach(batch::put);
            waiting.clear();
            synced = appended;
        }
        position = position + batch.capacity() > SIZE ? 0 : position;
        position += file.write(batch.flip(), position);
        file.force(false);
    }
}
