package dev.parley.postgres.statement;

import dev.parley.engine.store.StoreStatistics;
import dev.parley.postgres.connection.Database;
import dev.parley.postgres.connection.Sql;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * The tallies: stored counts of messages and endpoints. Commits append entries, which any node folds into the totals at
 * intervals.
 */
public final class Tallies {

    private static final long FOLD_NANOS = TimeUnit.SECONDS.toNanos(5);

    /**
     * Folding takes at most one part in this many of the time, as it slows down while vacuum is held back. A much
     * smaller share would not keep up with busy senders, and each fold would take longer than the last.
     */
    private static final int SHARE = 3;

    // One statement, so that it sees each entry either before or after its folding.
    private static final String BACKLOG = """
            SELECT coalesce(sum(change), 0) FROM (
                SELECT service, box, label, added - removed FROM parley.tally
                UNION ALL
                SELECT service, box, label, CASE WHEN added THEN 1 ELSE -1 END FROM parley.tally_entry
            ) part(service, box, label, change)
            WHERE service = ANY (?) AND box IN (0, 4) AND label = 'APPLICATION'""";

    private final Database database;
    private long nextFold = System.nanoTime();

    public Tallies(Database database) {
        this.database = database;
    }

    public static StoreStatistics read(Sql sql) throws SQLException {
        StoreStatistics statistics = new StoreStatistics();
        sql.list(
                row -> {
                    statistics.addTally(row.getInt(1), row.getInt(2), row.getString(3), row.getLong(4), row.getLong(5));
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

    public static long backlog(Sql sql, Set<Integer> services) throws SQLException {
        return sql.first(row -> row.getLong(1), BACKLOG, Sql.Column.ints(services, id -> id))
                .orElseThrow();
    }

    /** For one thread. */
    public void foldIfDue() {
        long start = System.nanoTime();
        if (start - nextFold >= 0) {
            database.task(sql -> sql.list(row -> true, "SELECT parley.fold_tallies()"));
            nextFold = start + Math.max(FOLD_NANOS, SHARE * (System.nanoTime() - start));
        }
    }
}
