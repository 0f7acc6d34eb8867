package dev.parley.postgres.statement;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.model.Volume;
import dev.parley.engine.store.StoreStatistics;
import dev.parley.postgres.connection.Database;
import dev.parley.postgres.connection.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The tallies: stored counts of messages, their bytes, and endpoints. Commits append entries, which any node folds into
 * the totals at intervals.
 */
public final class Tallies {

    private static final long FOLD_NANOS = TimeUnit.SECONDS.toNanos(5);

    /**
     * Folding takes at most one part in this many of the time, as it slows down while vacuum is held back. A much
     * smaller share would not keep up with busy senders, and each fold would take longer than the last.
     */
    private static final int SHARE = 3;

    /** Each check of a quota reads the entries, so this many are folded without waiting for the interval. */
    private static final int MANY_ENTRIES = 1_000;

    // One statement, so that it sees each entry either before or after its folding.
    private static final String SUM = """
            SELECT sum(messages), sum(bytes) FROM (
                SELECT service, box, label, added - removed, bytes FROM parley.tally
                UNION ALL
                SELECT service, box, label, CASE WHEN added THEN 1 ELSE -1 END, CASE WHEN added THEN bytes ELSE -bytes END
                FROM parley.tally_entry
            ) part(service, box, label, messages, bytes)
            WHERE label = 'APPLICATION' AND\s""";

    private static final String BACKLOG = SUM + "service = ANY (?) AND box IN (0, 4)";

    private static final String TRANSMISSION_BACKLOG =
            SUM + "(box = 1 OR box = 0 AND service = " + Catalog.REMOTE_SERVICE_ID + ")";

    private final Database database;
    private final AtomicLong unfolded = new AtomicLong();
    private long nextFold = System.nanoTime();
    private long earliestFold = nextFold;

    public Tallies(Database database) {
        this.database = database;
    }

    public static StoreStatistics read(Sql sql) throws SQLException {
        StoreStatistics statistics = new StoreStatistics();
        sql.list(
                row -> {
                    statistics.addTally(
                            row.getInt(1),
                            row.getInt(2),
                            row.getString(3),
                            row.getLong(4),
                            row.getLong(5),
                            row.getLong(6));
                    return statistics;
                },
                "SELECT * FROM parley.tallies()");
        sql.list(
                row -> {
                    statistics.addHead(row.getInt(1), row.getInt(2), row.getLong(3));
                    return statistics;
                },
                "SELECT * FROM parley.heads()");
        return statistics;
    }

    public static Volume backlog(Sql sql, Set<Integer> services) throws SQLException {
        return sql.first(Tallies::volume, BACKLOG, Sql.Column.ints(services, id -> id))
                .orElseThrow();
    }

    public static Volume transmissionBacklog(Sql sql) throws SQLException {
        return sql.first(Tallies::volume, TRANSMISSION_BACKLOG).orElseThrow();
    }

    private static Volume volume(ResultSet row) throws SQLException {
        return new Volume(row.getLong(1), row.getLong(2));
    }

    public static boolean delete(Sql sql, Set<Integer> services) throws SQLException {
        return sql.first(row -> true, "SELECT parley.delete_tallies(?)", Sql.Column.ints(services, id -> id))
                .isPresent();
    }

    /** Records that a transaction of this node has added about this many entries. For any thread. */
    public void added(int entries) {
        unfolded.addAndGet(entries);
    }

    /** For one thread. */
    public void foldIfDue() {
        long start = System.nanoTime();
        if (start - earliestFold >= 0 && (start - nextFold >= 0 || unfolded.get() >= MANY_ENTRIES)) {
            unfolded.set(0);
            database.task(sql -> sql.list(row -> true, "SELECT parley.fold_tallies()"));
            nextFold = start + FOLD_NANOS;
            earliestFold = start + SHARE * (System.nanoTime() - start);
        }
    }
}
