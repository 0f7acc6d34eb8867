package dev.parley.it.benchmark.app;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Times the messages of one round, and checks that each comes once and in its group's order. Thread-safe. */
public final class Tally {
    private static volatile Tally handled = new Tally(0);

    private final int perGroup;
    private final int[] expected = new int[Payload.GROUPS];
    private final long[] times;
    private final CountDownLatch complete = new CountDownLatch(1);
    private int count;
    private @Nullable String fault;

    Tally(int perGroup) {
        this.perGroup = perGroup;
        times = new long[perGroup * Payload.GROUPS];
    }

    /** What this archive's listener has handled in the current round. */
    static Tally handled() {
        return handled;
    }

    static void beginRound(int perGroup) {
        handled = new Tally(perGroup);
    }

    int perGroup() {
        return perGroup;
    }

    synchronized void add(byte[] body) {
        Payload payload = Payload.of(body);
        if (payload.sequence() == expected[payload.group()] && payload.sequence() < perGroup) {
            expected[payload.group()]++;
            times[count++] = System.nanoTime();
        } else if (fault == null) {
            fault = payload + " came when number " + expected[payload.group()] + " of " + perGroup + " was due";
        }
        if (count == times.length || fault != null) {
            complete.countDown();
        }
    }

    boolean isOver() {
        return complete.getCount() == 0;
    }

    void awaitLast(Duration limit) throws InterruptedException {
        if (!complete.await(limit.toMillis(), TimeUnit.MILLISECONDS)) {
            check();
        }
    }

    synchronized void check() {
        if (fault != null) {
            throw new IllegalStateException(fault);
        }
        if (count < times.length) {
            throw new IllegalStateException("Only " + count + " of " + times.length + " messages came");
        }
    }

    /** Messages per second, without the first and the last tenth, when not all readers are at work. */
    synchronized double rate() {
        int first = count / 10;
        int last = count - 1 - first;
        return (last - first) * 1e9 / (times[last] - times[first]);
    }
}
