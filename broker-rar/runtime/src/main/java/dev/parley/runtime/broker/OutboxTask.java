package dev.parley.runtime.broker;

import dev.parley.engine.intake.RequestIntake.Progress;
import dev.parley.engine.outbox.OutboxDrain;
import dev.parley.engine.outbox.Outboxes;
import dev.parley.engine.sql.WaitingRequests;
import dev.parley.runtime.outbox.JdbcOutboxTable;
import dev.parley.runtime.outbox.OutboxSource;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drains one outbox table on a thread of its own, so that a database that is down delays nothing else. */
final class OutboxTask {

    private static final Logger LOG = LoggerFactory.getLogger(OutboxTask.class);

    private static final long SURVEY_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** A queue that fills and empties by turns would otherwise fill the log. */
    private static final long REPEAT_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final String name;
    private final OutboxDrain drain;
    private long nextSurvey = System.nanoTime();
    private Backoff backoff = new Backoff();
    private boolean heldUp;
    private String warned = "";
    private long warnedAt;

    private OutboxTask(String name, OutboxDrain drain) {
        this.name = name;
        this.drain = drain;
    }

    /** Returns what stops it, which may be run more than once. */
    static Runnable start(OutboxSource source, Outboxes outboxes, Executor threads) {
        Outboxes.Added added = outboxes.add(source.name(), new JdbcOutboxTable(source.table(), source.connections()));
        BackgroundTask task =
                new BackgroundTask("outbox " + source.name(), new OutboxTask(source.name(), added.drain())::step);
        threads.execute(task);
        LOG.info("Parley drains the outbox {}.", source.name());
        return () -> {
            added.drain().stop();
            task.stop();
            added.remove().run();
            source.connections().release();
        };
    }

    private long step() {
        long began = System.nanoTime();
        Progress progress;
        try {
            progress = drain.round();
        } finally {
            // Rows pile up while the store is down too.
            if (System.nanoTime() - nextSurvey >= 0) {
                drain.survey().obstacle().ifPresentOrElse(this::warn, this::resume);
                nextSurvey = System.nanoTime() + SURVEY_NANOS;
            }
        }
        if (drain.hasFailed() && progress == Progress.NONE) {
            return backoff.nextMillis();
        }
        backoff = new Backoff();
        return RequestTask.pauseAfter(progress, began);
    }

    private void warn(WaitingRequests.Obstacle obstacle) {
        if (!obstacle.cause().equals(warned) || (!heldUp && System.nanoTime() - warnedAt >= REPEAT_NANOS)) {
            heldUp = true;
            warned = obstacle.cause();
            warnedAt = System.nanoTime();
            LOG.warn(
                    "Rows wait in the outbox {}, and nothing is lost. {} {}{}",
                    name,
                    obstacle.cause(),
                    obstacle.remedy(),
                    obstacle.detail().map(detail -> " The error: " + detail).orElse(""));
        }
    }

    private void resume() {
        if (heldUp) {
            heldUp = false;
            LOG.info("Nothing holds up the outbox {} any more.", name);
        }
    }
}
