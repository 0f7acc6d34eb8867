package dev.parley.jms;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;

/** Counts the bytes that a job allocates on the calling thread. */
final class Allocations {

    private static final int ROUNDS = 9;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private Allocations() {}

    /** The median of some rounds, as a job loads classes at first, and renews a lease now and then. */
    static long usual(Runnable beforeEach, Runnable job) {
        long[] bytes = new long[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            beforeEach.run();
            long start = THREADS.getCurrentThreadAllocatedBytes();
            job.run();
            bytes[round] = THREADS.getCurrentThreadAllocatedBytes() - start;
        }
        Arrays.sort(bytes);
        return bytes[ROUNDS / 2];
    }
}
