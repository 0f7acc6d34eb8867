package dev.parley.postgres.connection;

import java.time.Duration;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Reserves the last connections of a pool, so that transactions which start by looking for messages cannot take them.
 * Thread-safe.
 *
 * <p>A listener may need a second connection before it gives up its first. If listeners could take them all, each would
 * wait for the others.
 */
final class ReceiverQuota {

    private static final int SMALLEST_POOL_WITH_RESERVE = 4;
    private static final int CONNECTIONS_PER_RESERVED = 16;

    private final Semaphore free;
    private final Queue<Thread> admitted = new ConcurrentLinkedQueue<>();

    ReceiverQuota(int poolSize) {
        int reserve = poolSize < SMALLEST_POOL_WITH_RESERVE ? 0 : Math.max(1, poolSize / CONNECTIONS_PER_RESERVED);
        free = new Semaphore(poolSize - reserve, true);
    }

    /** Returns what to run once the connection is back in the pool; empty if the wait timed out. */
    Optional<Runnable> admit(Duration wait) throws InterruptedException {
        Thread thread = Thread.currentThread();
        // A thread's second transaction may use the reserve.
        if (admitted.contains(thread)) {
            return Optional.of(() -> {});
        }
        if (!free.tryAcquire(wait.toNanos(), TimeUnit.NANOSECONDS)) {
            return Optional.empty();
        }
        admitted.add(thread);
        return Optional.of(() -> {
            admitted.remove(thread);
            free.release();
        });
    }
}
