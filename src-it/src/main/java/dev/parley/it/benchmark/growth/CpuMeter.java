package dev.parley.it.benchmark.growth;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The CPU time used since its creation, by this JVM's Java threads and by all of PostgreSQL's processes. The JIT compiler
 * and the garbage collector are left out, and so is a thread that has ended.
 */
final class CpuMeter {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final long NANOS_PER_TICK = 10_000_000;

    private final @Nullable ProcessHandle postmaster;
    private final long postgresBefore;
    private final Map<Long, Long> threadsBefore;

    CpuMeter(@Nullable ProcessHandle postmaster) {
        this.postmaster = postmaster;
        postgresBefore = postgres();
        threadsBefore = threads();
    }

    double millis() {
        long java = threads().entrySet().stream()
                .mapToLong(thread -> thread.getValue() - threadsBefore.getOrDefault(thread.getKey(), 0L))
                .sum();
        return (java + Math.max(0, postgres() - postgresBefore)) / 1e6;
    }

    private static Map<Long, Long> threads() {
        Map<Long, Long> nanos = new HashMap<>();
        for (long id : THREADS.getAllThreadIds()) {
            nanos.put(id, THREADS.getThreadCpuTime(id));
        }
        nanos.values().removeIf(time -> time < 0);
        return nanos;
    }

    /** Linux gives the time of a running process in nanoseconds, and that of the ended children in ticks. */
    private long postgres() {
        if (postmaster == null) {
            return 0;
        }
        long running = postmaster
                .children()
                .mapToLong(child -> field(child, "schedstat", 0))
                .sum();
        return running + NANOS_PER_TICK * (field(postmaster, "stat", 15) + field(postmaster, "stat", 16));
    }

    private static long field(ProcessHandle process, String file, int index) {
        try {
            return Long.parseLong(Files.readString(Path.of("/proc", Long.toString(process.pid()), file))
                    .split(" ", -1)[index]);
        } catch (IOException e) {
            if (process.isAlive()) {
                throw new UncheckedIOException("PostgreSQL's CPU time cannot be read. That needs Linux.", e);
            }
            return 0;
        }
    }
}
