package dev.parley.sqlite.connection;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The connections that read, which wait for the writer only while its log is emptied. Thread-safe. */
public final class ReadConnections implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(ReadConnections.class);
    private static final int MOST = 32;

    private final Path file;
    private final LogLimit log;
    private final Deque<Sql> idle = new ConcurrentLinkedDeque<>();
    private final Semaphore permits = new Semaphore(MOST);
    private volatile boolean closed;

    public ReadConnections(Path file, LogLimit log) {
        this.file = file;
        this.log = log;
    }

    /** For a short read, such as a transaction's. */
    public <T extends @Nullable Object> T read(Sql.Work<T> work) {
        return log.<T>read(() -> this.<T>onConnection(work));
    }

    <T extends @Nullable Object> T onConnection(Sql.Work<T> work) {
        permits.acquireUninterruptibly();
        Sql sql = idle.pollFirst();
        try {
            if (closed) {
                throw Faults.closed(file);
            }
            if (sql == null) {
                sql = Sql.reading(file);
            }
            return work.on(sql);
        } catch (SQLException e) {
            throw Faults.failed(file, e);
        } finally {
            if (sql != null) {
                idle.addFirst(sql);
            }
            permits.release();
        }
    }

    /** Waits for the reads in progress. */
    @Override
    public void close() {
        closed = true;
        permits.acquireUninterruptibly(MOST);
        for (Sql sql = idle.poll(); sql != null; sql = idle.poll()) {
            try {
                sql.close();
            } catch (SQLException e) {
                LOG.warn("A connection to {} did not close.", file, e);
            }
        }
        permits.release(MOST);
    }
}
