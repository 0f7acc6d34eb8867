package dev.parley.sqlite.connection;

import dev.parley.BrokerException;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives the database's free pages back to the file system, once they have stayed free for a while. For one thread at a
 * time.
 *
 * <p>Each step is an ordinary small commit, so it takes its turn with the others and a crash loses nothing. If the file
 * has to grow again soon, the next wait is longer, so a backlog that comes regularly keeps its space.
 */
public final class FreeSpace {

    private static final Logger LOG = LoggerFactory.getLogger(FreeSpace.class);
    private static final long SHORTEST_WAIT = TimeUnit.SECONDS.toNanos(10);
    private static final long LONGEST_WAIT = TimeUnit.MINUTES.toNanos(10);
    private static final long TURN = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long STEP_BYTES = 512 << 10;
    private static final long SMALLEST_RESERVE = 4 << 20;
    private static final int INCREMENTAL = 2;

    /** The size of the database and of its free pages, in bytes. */
    private record Usage(long size, long free, int pageSize) {

        static Usage read(Sql sql) throws SQLException {
            int page = sql.number("PRAGMA page_size");
            return new Usage(
                    (long) page * sql.number("PRAGMA page_count"),
                    (long) page * sql.number("PRAGMA freelist_count"),
                    page);
        }

        /** The free space that is kept for the usual traffic. */
        long reserve() {
            return Math.max(SMALLEST_RESERVE, (size - free) / 8);
        }
    }

    private final ReadConnections readers;
    private final GroupCommit writer;
    private final LogLimit log;
    private final LongSupplier nanos;

    private long wait = SHORTEST_WAIT;
    private long lastSize;

    /** The least free space that has been seen since {@code watchedSince}. */
    private long leastFree;

    private long watchedSince;

    /** The bytes that are still to be given back. */
    private long surplus;

    /** Whether the file has not grown since it last shrank, and since when that space had been free. */
    private boolean shrunk;

    private long unusedSince;
    private boolean checkpointDue;

    public FreeSpace(ReadConnections readers, GroupCommit writer, LogLimit log, LongSupplier nanos) {
        this.readers = readers;
        this.writer = writer;
        this.log = log;
        this.nanos = nanos;
        watchedSince = nanos.getAsLong();
    }

    /** Lets a new database shrink. It must have no table yet. */
    public static void enable(Sql sql) throws SQLException {
        sql.execute("PRAGMA auto_vacuum = " + INCREMENTAL);
    }

    public static boolean isEnabled(Sql sql) throws SQLException {
        return sql.number("PRAGMA auto_vacuum") == INCREMENTAL;
    }

    /** Gives a little space back, if any is due. Call it often. */
    public void giveBackSome() {
        try {
            Usage usage = readers.read(Usage::read);
            watch(usage);
            long start = nanos.getAsLong();
            while (surplus > 0 && nanos.getAsLong() - start < TURN) {
                usage = step(usage);
            }
            // Only a checkpoint truncates the file, and an idle store has none.
            if (checkpointDue && surplus == 0) {
                checkpointDue = !log.tryToEmpty();
            }
        } catch (BrokerException e) {
            surplus = 0;
            LOG.debug("The store keeps its free space for now.", e);
        }
    }

    private void watch(Usage usage) {
        long now = nanos.getAsLong();
        boolean grown = usage.size() > lastSize;
        lastSize = usage.size();
        if (grown && shrunk) {
            shrunk = false;
            long unused = now - unusedSince;
            wait = unused > LONGEST_WAIT ? SHORTEST_WAIT : Math.min(LONGEST_WAIT, 2 * unused);
        }
        leastFree = Math.min(leastFree, usage.free());
        boolean needed = grown || leastFree <= 2 * usage.reserve();
        if (!needed && now - watchedSince < wait) {
            return;
        }
        if (grown) {
            surplus = 0;
        } else if (!needed) {
            surplus = leastFree - usage.reserve();
            unusedSince = watchedSince;
        }
        leastFree = usage.free();
        watchedSince = now;
    }

    private Usage step(Usage before) {
        long bytes = Math.min(Math.min(surplus, STEP_BYTES), before.free() - before.reserve());
        long pages = bytes / before.pageSize();
        if (pages <= 0) {
            surplus = 0;
            return before;
        }
        Usage after = writer.writeOrFail(sql -> {
            sql.executeToEnd("PRAGMA incremental_vacuum(" + pages + ")");
            return Usage.read(sql);
        });
        // A database that could not be rebuilt at its start does not shrink.
        boolean smaller = after.size() < before.size();
        surplus = smaller ? surplus - bytes : 0;
        shrunk |= smaller;
        checkpointDue |= smaller;
        lastSize = after.size();
        return after;
    }
}
