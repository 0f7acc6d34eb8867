package dev.parley.runtime.broker;

import dev.parley.engine.intake.RequestIntake;
import dev.parley.engine.store.StoreUnreachableException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the {@link RequestIntake} on a thread of its own, so that a bulk of requests delays no timer. */
final class RequestTask {

    private static final Logger LOG = LoggerFactory.getLogger(RequestTask.class);

    /** The functions cannot signal, as NOTIFY would forbid their callers to prepare. So this bounds how late a request is seen. */
    private static final long IDLE_MILLIS = 100;

    /** A pause lets a steady stream of requests gather into batches. */
    private static final long BUSY_MILLIS = 25;

    private static final long LONGEST_MILLIS = 1_000;

    private static final long REPORT_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final RequestIntake intake;
    private final int maxBodySize;
    private final BackgroundTask task = new BackgroundTask("intake of requests from SQL", this::step);
    private boolean limitStored;
    private long nextReport = System.nanoTime();

    RequestTask(RequestIntake intake, int maxBodySize) {
        this.intake = intake;
        this.maxBodySize = maxBodySize;
    }

    /** Returns what stops it. */
    Runnable start(Executor threads) {
        try {
            storeLimit();
        } catch (StoreUnreachableException e) {
            LOG.debug("The first step stores the limit for bodies.", e);
        }
        intake.servedBy(task::wake);
        threads.execute(task);
        return task::stop;
    }

    private long step() {
        storeLimit();
        long began = System.nanoTime();
        return pauseAfter(intake.step(this::report), began);
    }

    /**
     * {@code began} is when the step began, by {@link System#nanoTime}. An old snapshot keeps deleted rows in a table, and
     * makes each look at it slow. So a step that finds nothing is followed by four times as long a pause.
     */
    static long pauseAfter(RequestIntake.Progress progress, long began) {
        long took = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
        return switch (progress) {
            case MORE_WAITS -> 0;
            case SOME -> BUSY_MILLIS;
            case NONE -> Math.max(IDLE_MILLIS, Math.min(4 * took, LONGEST_MILLIS));
        };
    }

    private void storeLimit() {
        if (!limitStored) {
            intake.acceptBodiesUpTo(maxBodySize);
            limitStored = true;
        }
    }

    private void report(RuntimeException failure) {
        if (System.nanoTime() - nextReport >= 0) {
            nextReport = System.nanoTime() + REPORT_NANOS;
            LOG.warn("{} They are being retried, and nothing is lost.", failure.getMessage(), failure);
        }
    }
}
