package dev.parley.sqlite.connection;

import dev.parley.BrokerException;
import java.io.File;
import java.nio.file.Path;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the reads of views, which can be long. Thread-safe.
 *
 * <p>SQLite starts its write-ahead log afresh only at a moment when nobody reads from it, so views that follow each
 * other closely would let it grow until the disk is full. Once it is over its limit, views wait while it is emptied.
 */
public final class ViewConnections {

    private static final Logger LOG = LoggerFactory.getLogger(ViewConnections.class);

    private final File log;
    private final ReadConnections readers;
    private final GroupCommit writer;
    private final ReadWriteLock gap = new ReentrantReadWriteLock();

    public ViewConnections(Path file, ReadConnections readers, GroupCommit writer) {
        log = new File(file + "-wal");
        this.readers = readers;
        this.writer = writer;
    }

    public <T> T read(Sql.Work<T> work) {
        if (isLogTooLong()) {
            emptyLog();
        }
        gap.readLock().lock();
        try {
            return readers.read(work);
        } finally {
            gap.readLock().unlock();
        }
    }

    private void emptyLog() {
        gap.writeLock().lock();
        try {
            if (isLogTooLong()) {
                writer.emptyLog();
            }
        } catch (BrokerException e) {
            LOG.debug("The store cannot be written, which need not keep it from being read.", e);
        } finally {
            gap.writeLock().unlock();
        }
    }

    private boolean isLogTooLong() {
        return log.length() > Sql.LOG_LIMIT;
    }
}
