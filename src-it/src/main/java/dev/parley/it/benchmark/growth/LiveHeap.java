package dev.parley.it.benchmark.growth;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Finds the most live heap by full collections, from its creation until it is closed. Thread-safe. */
final class LiveHeap implements AutoCloseable {
    private static final long LEAST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final List<MemoryPoolMXBean> POOLS = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .toList();

    private final AtomicLong peak = new AtomicLong();
    private final CountDownLatch closed = new CountDownLatch(1);

    private final Thread thread = new Thread(this::watch, "live-heap");

    LiveHeap() {
        thread.setDaemon(true);
        thread.start();
    }

    /** Takes one more sample, and returns the peak. */
    long sample() {
        System.gc();
        long live = POOLS.stream()
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
        return peak.accumulateAndGet(live, Math::max);
    }

    /** Waits for its thread, whose end would make the next {@link CpuMeter} less exact. */
    @Override
    public void close() {
        closed.countDown();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Collections take at most a fifth of the time. */
    private void watch() {
        try {
            long pause = LEAST_PAUSE_NANOS;
            while (!closed.await(pause, TimeUnit.NANOSECONDS)) {
                long start = System.nanoTime();
                sample();
                pause = Math.max(LEAST_PAUSE_NANOS, 4 * (System.nanoTime() - start));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
