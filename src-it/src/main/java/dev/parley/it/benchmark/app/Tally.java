package dev.parley.it.benchmark.app;

import java.time.Duration;
import java.util.BitSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Times the messages of one round, and checks that each comes once and in its group's order. Thread-safe. */
public final class Tally {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private static volatile Tally handled = new Tally(0);

    private final int perGroup;
    private final boolean ordered;
    private final BitSet seen = new BitSet();
    private final int[] expected = new int[Payload.GROUPS];
    private final long[] times;
    private int count;
    private int awaited;
    private @Nullable String fault;

    public Tally(int perGroup) {
        this(perGroup, true);
    }

    private Tally(int perGroup, boolean ordered) {
        this.perGroup = perGroup;
        this.ordered = ordered;
        times = new long[perGroup * Payload.GROUPS];
    }

    /** Checks no order, for messages whose groups the broker is not told. */
    public static Tally inAnyOrder(int perGroup) {
        return new Tally(perGroup, false);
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

    synchronized int count() {
        return count;
    }

    public synchronized void add(byte[] body) {
        Payload payload = Payload.of(body);
        boolean due = ordered ? payload.sequence() == expected[payload.group()] : !seen.get(payload.number());
        if (due && payload.sequence() < perGroup) {
            expected[payload.group()]++;
            seen.set(payload.number());
            times[count++] = System.nanoTime();
        } else if (ordered) {
            fail(payload + " came when number " + expected[payload.group()] + " of " + perGroup + " was due");
        } else {
            fail(payload + " came twice, or was not sent in this round");
        }
        if (count == awaited) {
            notifyAll();
        }
    }

    /** Fails the round. Only the first reason is kept. */
    public synchronized void fail(String reason) {
        if (fault == null) {
            fault = reason;
        }
        notifyAll();
    }

    /** Waits until {@code total} messages have arrived. Only one thread may wait at a time. */
    public synchronized void await(int total) throws InterruptedException {
        awaited = total;
        long end = System.nanoTime() + PATIENCE.toNanos();
        while (count < total && fault == null && end - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
        }
        check(total);
    }

    /** Fails unless all have come. */
    public void check() {
        check(times.length);
    }

    synchronized void check(int least) {
        if (fault != null) {
            throw new IllegalStateException(fault);
        }
        if (count < least) {
            throw new IllegalStateException("Only " + count + " of " + least + " messages came");
        }
    }

    /** The {@link System#nanoTime()} of an arrival. */
    synchronized long timeOf(int number) {
        return times[number];
    }

    /** Messages per second over a stretch, without its first and last tenth, when not all readers are at work. */
    public synchronized double rate(int from, int length) {
        int first = from + length / 10;
        int last = from + length - 1 - length / 10;
        return (last - first) * 1e9 / (times[last] - times[first]);
    }
}
