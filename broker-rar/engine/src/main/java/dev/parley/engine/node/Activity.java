package dev.parley.engine.node;

import dev.parley.engine.catalog.Catalog;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/** Counts in memory what this node's transactions have done since it started. Thread-safe. */
public final class Activity {

    /**
     * The waits for a conversation group that another transaction held.
     *
     * @param count how many have ended, with the lock or without
     * @param time how long those took together
     * @param waiting how many go on now
     */
    public record LockWaits(long count, Duration time, int waiting) {}

    private final Map<Integer, LongAdder> receipts = new ConcurrentHashMap<>();
    private final Map<Integer, LongAdder> rollbacks = new ConcurrentHashMap<>();
    private final LongAdder waits = new LongAdder();
    private final LongAdder waitNanos = new LongAdder();
    private final AtomicInteger waiting = new AtomicInteger();
    private final AtomicBoolean busy = new AtomicBoolean();

    /** The messages that committed transactions have received from a queue. */
    public long receipts(int queue) {
        return sum(receipts, queue);
    }

    /** The transactions that have received from a queue and then rolled back. */
    public long rollbacks(int queue) {
        return sum(rollbacks, queue);
    }

    public void forgetDropped(Catalog catalog) {
        receipts.keySet().removeIf(queue -> catalog.hasDropped(catalog.queues(), queue));
        rollbacks.keySet().removeIf(queue -> catalog.hasDropped(catalog.queues(), queue));
    }

    public LockWaits lockWaits() {
        return new LockWaits(waits.sum(), Duration.ofNanos(waitNanos.sum()), waiting.get());
    }

    /** Whether messages have arrived or been received since the last call. */
    public boolean wasBusy() {
        return busy.getAndSet(false);
    }

    public void markBusy() {
        // Reading first keeps busy threads from contending for the cache line.
        if (!busy.get()) {
            busy.set(true);
        }
    }

    public void received(int queue, long messages) {
        markBusy();
        counter(receipts, queue).add(messages);
    }

    public void rolledBack(int queue) {
        markBusy();
        counter(rollbacks, queue).increment();
    }

    public <T> T waitingForLock(Supplier<T> wait) {
        long start = System.nanoTime();
        waiting.incrementAndGet();
        try {
            return wait.get();
        } finally {
            waitNanos.add(System.nanoTime() - start);
            waits.increment();
            waiting.decrementAndGet();
        }
    }

    private static LongAdder counter(Map<Integer, LongAdder> counters, int queue) {
        return counters.computeIfAbsent(queue, unused -> new LongAdder());
    }

    private static long sum(Map<Integer, LongAdder> counters, int queue) {
        LongAdder counter = counters.get(queue);
        return counter == null ? 0 : counter.sum();
    }
}
