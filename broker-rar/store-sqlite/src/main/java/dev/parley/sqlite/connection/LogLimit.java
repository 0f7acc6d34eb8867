package dev.parley.sqlite.connection;

import dev.parley.BrokerException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the write-ahead log within its limit. Every read passes through here. Thread-safe.
 *
 * <p>SQLite starts its log afresh only at a moment when nobody reads from it, so reads that overlap would let it grow
 * until the disk is full. Once it is over its limit, new reads wait until the running ones have ended and the log is
 * empty. Commits go on meanwhile, and a transaction's read never waits for a view or a backup, which can be long.
 */
public final class LogLimit {

    /** The size in bytes above which the log is emptied. */
    public static final long BYTES = 32 << 20;

    private static final Logger LOG = LoggerFactory.getLogger(LogLimit.class);
    private static final long LONGEST_WAIT_SECONDS = 5;

    private final GroupCommit writer;

    // A read holds the read lock. Whoever empties the log holds both write locks, and takes that of the views first.
    private final ReentrantReadWriteLock views = new ReentrantReadWriteLock();
    private final ReentrantReadWriteLock reads = new ReentrantReadWriteLock();
    private final ReentrantLock backup = new ReentrantLock(true);

    /** It is raised while another process reads or the disk is full, so that not every read tries in vain. */
    private volatile long nextAttemptAt = BYTES;

    public LogLimit(GroupCommit writer) {
        this.writer = writer;
    }

    /** Runs a backup. They run one at a time, so that the log can be emptied between two. */
    public void backUp(Runnable copy) {
        backup.lock();
        try {
            if (isOver(BYTES)) {
                holding(views.writeLock(), this::empty);
            }
            copy.run();
        } finally {
            backup.unlock();
        }
    }

    /** Empties the log if it is over its limit. No read may follow the commit that made it so. */
    public void enforce() {
        if (isOver(BYTES)) {
            tryToEmpty();
        }
    }

    /** Empties the log, unless a view or a backup is running. Returns whether it did. */
    public boolean tryToEmpty() {
        if (backup.isLocked() || !views.writeLock().tryLock()) {
            return false;
        }
        try {
            return empty();
        } finally {
            views.writeLock().unlock();
        }
    }

    <T extends @Nullable Object> T read(Supplier<T> read) {
        if (isOver(nextAttemptAt)) {
            tryToEmpty();
        }
        return LogLimit.<T>holding(reads.readLock(), read);
    }

    <T> T view(Supplier<T> view) {
        if (isOver(BYTES) && !backup.isLocked()) {
            holding(views.writeLock(), () -> isOver(BYTES) && tryToEmpty());
        }
        return holding(views.readLock(), view);
    }

    private boolean isOver(long bytes) {
        return writer.logSize() > bytes;
    }

    private boolean empty() {
        try {
            if (reads.getReadHoldCount() == 0 && reads.writeLock().tryLock(LONGEST_WAIT_SECONDS, TimeUnit.SECONDS)) {
                try {
                    if (writer.emptyLog()) {
                        nextAttemptAt = BYTES;
                        return true;
                    }
                } finally {
                    reads.writeLock().unlock();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (BrokerException e) {
            LOG.debug("The store cannot be written, which need not keep it from being read.", e);
        }
        nextAttemptAt = Math.max(BYTES, writer.logSize() + BYTES / 4);
        return false;
    }

    private static <T extends @Nullable Object> T holding(Lock lock, Supplier<T> work) {
        lock.lock();
        try {
            return work.get();
        } finally {
            lock.unlock();
        }
    }
}
