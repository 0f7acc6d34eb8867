package dev.parley.it.benchmark.growth;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The CPU time used since its creation, by this JVM and by all of PostgreSQL's processes. The JIT compiler and the
 * garbage collector are left out.
 *
 * <p>Linux gives the time of what still runs in nanoseconds. It gives that of ended threads and processes only as part
 * of a total in ticks, which is therefore used only for those.
 */
final class CpuMeter {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final long NANOS_PER_TICK = 10_000_000;
    private static final Path PROCESSES = Path.of("/proc");
    private static final Path SELF = PROCESSES.resolve("self");

    // The places of the user time in a stat file. The system time follows each.
    private static final int OWN_TICKS = 13;
    private static final int ENDED_CHILDREN_TICKS = 15;

    private final @Nullable ProcessHandle postmaster;
    private final long postgresBefore;
    private final long jvmBefore;
    private final long endedBefore;
    private final Map<Long, Long> threadsBefore;

    CpuMeter(@Nullable ProcessHandle postmaster) {
        this.postmaster = postmaster;
        postgresBefore = postgres();
        jvmBefore = jvm();
        endedBefore = endedThreads();
        threadsBefore = threads();
    }

    double millis() {
        long running = threads().entrySet().stream()
                .mapToLong(thread -> thread.getValue() - threadsBefore.getOrDefault(thread.getKey(), 0L))
                .sum();
        long java = endedThreads() == endedBefore ? running : Math.max(running, jvm() - jvmBefore);
        return (java + Math.max(0, postgres() - postgresBefore)) / 1e6;
    }

    private static long endedThreads() {
        return THREADS.getTotalStartedThreadCount() - THREADS.getThreadCount();
    }

    private static Map<Long, Long> threads() {
        Map<Long, Long> nanos = new HashMap<>();
        for (long id : THREADS.getAllThreadIds()) {
            nanos.put(id, THREADS.getThreadCpuTime(id));
        }
        nanos.values().removeIf(time -> time < 0);
        return nanos;
    }

    /** The serial collector works on the thread "VM Thread". */
    private static long jvm() {
        try (Stream<Path> tasks = Files.list(SELF.resolve("task"))) {
            long own = tasks.filter(task -> read(task, "comm").orElse("").matches("(?s)(VM Thread|C. Compiler).*"))
                    .mapToLong(CpuMeter::nanos)
                    .sum();
            return ticks(SELF, OWN_TICKS) - own;
        } catch (IOException e) {
            throw new UncheckedIOException("CPU times cannot be read. That needs Linux.", e);
        }
    }

    private long postgres() {
        return postmaster == null
                ? 0
                : postmaster
                                .children()
                                .mapToLong(child -> nanos(directoryOf(child)))
                                .sum()
                        + ticks(directoryOf(postmaster), ENDED_CHILDREN_TICKS);
    }

    private static Path directoryOf(ProcessHandle process) {
        return PROCESSES.resolve(Long.toString(process.pid()));
    }

    private static long nanos(Path task) {
        return read(task, "schedstat")
                .map(text -> Long.parseLong(text.split(" ", -1)[0]))
                .orElse(0L);
    }

    /** In nanoseconds. */
    private static long ticks(Path process, int place) {
        String[] fields = read(process, "stat").orElseThrow().split(" ", -1);
        return NANOS_PER_TICK * (Long.parseLong(fields[place]) + Long.parseLong(fields[place + 1]));
    }

    /** Empty if the thread or process has just ended. */
    private static Optional<String> read(Path task, String file) {
        try {
            return Optional.of(Files.readString(task.resolve(file)));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
