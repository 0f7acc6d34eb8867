package dev.parley.testing;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;

/** Measures and fills this JVM's heap. */
public final class Heap {
    private static final int PIECE = 64 << 10;

    private Heap() {}

    /** The bytes that this thread allocates for the work. */
    public static long allocatedBy(Runnable work) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        work.run();
        return threads.getCurrentThreadAllocatedBytes() - before;
    }

    /** Runs the work while only about this many MiB are free. For a {@link CappedHeap}. */
    public static void withFree(int mebibytes, Runnable work) {
        Runtime runtime = Runtime.getRuntime();
        exhaust();
        long free = runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory();
        List<byte[]> filling = Stream.generate(() -> new byte[PIECE])
                .limit((free - ((long) mebibytes << 20)) / PIECE)
                .toList();
        try {
            work.run();
        } finally {
            Reference.reachabilityFence(filling);
        }
    }

    /** Runs out of memory and swallows the error. The JVM has then collected all garbage. For a {@link CappedHeap}. */
    public static void exhaust() {
        assertThatThrownBy(() -> ByteBuffer.allocate(1 << 30).clear()).isInstanceOf(OutOfMemoryError.class);
    }
}
