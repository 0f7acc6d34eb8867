package dev.parley.engine.transaction;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.function.Executable;

/** Starts tasks together, each on its own thread and after its own short random delay. */
final class Race {
    private static final int MOST_HANDICAP_NANOS = 4_000_000;

    private final ExecutorService threads;
    private final Random random = new Random(Long.getLong("race.seed", 1));

    Race(ExecutorService threads) {
        this.threads = threads;
    }

    /** Returns once all have finished, and throws if one has. */
    void run(Executable... runners) throws Exception {
        CyclicBarrier start = new CyclicBarrier(runners.length);
        List<Callable<Executable>> started = new ArrayList<>();
        for (Executable runner : runners) {
            // The delays span several orders of magnitude, as the stores' steps take from microseconds to milliseconds.
            int startDelay = random.nextInt(MOST_HANDICAP_NANOS) >> random.nextInt(8);
            started.add(() -> {
                start.await();
                LockSupport.parkNanos(startDelay);
                Assertions.assertDoesNotThrow(runner);
                return runner;
            });
        }
        for (Future<Executable> result : threads.invokeAll(started)) {
            result.get();
        }
    }
}
