package dev.parley.sqlite.connection;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import java.io.File;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one writer. Thread-safe, with no thread of its own: the thread that finds it idle becomes the leader, and commits
 * the work of all waiting threads in one SQLite transaction, with one sync.
 */
public final class GroupCommit implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(GroupCommit.class);
    private static final long REPORT_NANOS = TimeUnit.MINUTES.toNanos(1);

    private static final class Job<T> {
        final Sql.Work<T> work;
        final Thread thread = Thread.currentThread();

        @Nullable
        T result;

        /** Set only by a COMMIT that has succeeded. */
        boolean committed;

        @Nullable
        Throwable failure;

        /** Whether a COMMIT that included this work failed in a way that may have left it in the log. */
        boolean inDoubt;

        volatile boolean leads;
        volatile boolean done;

        Job(Sql.Work<T> work) {
            this.work = work;
        }

        void run(Sql sql) throws SQLException {
            result = work.on(sql);
        }
    }

    private final Path file;
    private final File log;
    private final Sql sql;

    /** The first job to wait makes the list, so that a leader needs no heap to take its turn. */
    private List<Job<?>> waiting = List.of();

    private boolean busy;
    private boolean closed;

    /** Only the leader uses it. */
    private long nextReport = System.nanoTime();

    /** Whether a SQLite transaction may be open. Only the leader uses it. */
    private boolean open;

    private final AtomicBoolean emptyLog = new AtomicBoolean();
    private volatile boolean logEmptied;
    private volatile long logSize;

    public GroupCommit(Path file, Sql sql) {
        this.file = file;
        this.sql = sql;
        log = new File(file + "-wal");
        logSize = log.length();
    }

    /**
     * Runs the work atomically, and returns once it is on disk. The work may run twice, so it must only write SQL.
     *
     * @throws BrokerException {@link BrokerException#STORE_FAILED} or {@link BrokerException#OUTCOME_UNKNOWN}
     */
    public <T> T write(Sql.Work<T> work) {
        Job<T> job = new Job<>(work);
        enqueue(job);
        awaitTurn(job);
        if (!job.done) {
            lead();
        }
        if (!job.committed) {
            Exception failure = asException(requireNonNull(job.failure));
            throw job.inDoubt ? Faults.outcomeUnknown(file, failure) : Faults.failed(file, failure);
        }
        return requireNonNull(job.result);
    }

    /**
     * As {@link #write}, but never reports an unknown outcome. For work that is harmless, or is cleaned up, if it did
     * commit after all.
     */
    public <T> T writeOrFail(Sql.Work<T> work) {
        try {
            return write(work);
        } catch (BrokerException e) {
            throw e.getCause() instanceof Exception cause ? Faults.failed(file, cause) : e;
        }
    }

    /** Tries to empty the write-ahead log, between two commits. Returns whether it did. For one thread at a time. */
    boolean emptyLog() {
        logEmptied = false;
        writeOrFail(unused -> emptyLog.getAndSet(true));
        return logEmptied;
    }

    /** The size of the write-ahead log's file after the last commit, in bytes. */
    long logSize() {
        return logSize;
    }

    /** Waits for the queued work, and closes the connection. */
    @Override
    public synchronized void close() {
        closed = true;
        boolean interrupted = false;
        while (busy) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        try {
            sql.close();
        } catch (SQLException e) {
            LOG.warn("The store {} did not close cleanly. It recovers when it is next opened.", file, e);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void enqueue(Job<?> job) {
        if (closed) {
            throw Faults.closed(file);
        }
        if (waiting.isEmpty()) {
            waiting = new ArrayList<>();
        }
        waiting.add(job);
        job.leads = !busy;
        busy = true;
    }

    // An interrupt cannot withdraw the work, so the caller must still learn its outcome.
    private static void awaitTurn(Job<?> job) {
        boolean interrupted = false;
        while (!job.done && !job.leads) {
            LockSupport.park(job);
            interrupted |= Thread.interrupted();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Each job learns its outcome and the next leader is named, even if the heap is too full for an iterator. */
    private void lead() {
        List<Job<?>> batch = takeWaiting();
        try {
            if (!commit(batch, 0, batch.size()) && batch.size() > 1) {
                // One job's fault must not fail the others.
                for (int i = 0; i < batch.size(); i++) {
                    commit(batch, i, i + 1);
                }
            }
            report(batch);
            emptyLogIfAsked();
            logSize = log.length();
        } catch (OutOfMemoryError e) {
            // Only the report or the log's upkeep has failed. The outcomes stand, and the next leader does those.
        } finally {
            handOver();
            for (int i = 0; i < batch.size(); i++) {
                Job<?> job = batch.get(i);
                job.done = true;
                if (job.thread != Thread.currentThread()) {
                    LockSupport.unpark(job.thread);
                }
            }
        }
    }

    /** Logs a failure, at most once a minute. A listener's failed commit has no caller who would report it. */
    private void report(List<Job<?>> batch) {
        Throwable failure = batch.stream()
                .map(job -> job.failure)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        if (failure != null && System.nanoTime() - nextReport >= 0) {
            nextReport = System.nanoTime() + REPORT_NANOS;
            LOG.warn(
                    "{} Transactions fail meanwhile, and prepared ones wait.",
                    Faults.failed(file, asException(failure)).getMessage());
        }
    }

    private void emptyLogIfAsked() {
        try {
            if (emptyLog.getAndSet(false)) {
                logEmptied = sql.emptyLog();
            }
        } catch (SQLException e) {
            LOG.debug("The log of {} stays as it is for now.", file, e);
        }
    }

    private synchronized List<Job<?>> takeWaiting() {
        List<Job<?>> batch = waiting;
        waiting = List.of();
        return batch;
    }

    private synchronized void handOver() {
        if (waiting.isEmpty()) {
            busy = false;
            notifyAll();
        } else {
            waiting.get(0).leads = true;
            LockSupport.unpark(waiting.get(0).thread);
        }
    }

    /** Commits the jobs from {@code first} up to {@code end}. It records their outcome even if the heap is full. */
    private boolean commit(List<Job<?>> jobs, int first, int end) {
        Throwable failure = null;
        boolean committing = false;
        try {
            rollBackIfOpen();
            open = true;
            sql.update("BEGIN IMMEDIATE");
            for (int i = first; i < end; i++) {
                jobs.get(i).run(sql);
            }
            committing = true;
            sql.update("COMMIT");
            open = false;
        } catch (SQLException | RuntimeException | Error e) {
            failure = e;
        }
        for (int i = first; i < end; i++) {
            Job<?> job = jobs.get(i);
            job.committed = failure == null;
            job.failure = failure;
            job.inDoubt |= failure != null && committing && !Faults.isFull(failure);
        }
        try {
            rollBackIfOpen();
        } catch (OutOfMemoryError e) {
            // The next commit starts with it.
        }
        return failure == null;
    }

    private void rollBackIfOpen() {
        if (open) {
            try {
                sql.execute("ROLLBACK");
            } catch (SQLException e) {
                LOG.debug("SQLite had already rolled the failed transaction back.", e);
            }
            open = false;
        }
    }

    private static Exception asException(Throwable failure) {
        return failure instanceof Exception exception ? exception : new SQLException(failure);
    }
}
