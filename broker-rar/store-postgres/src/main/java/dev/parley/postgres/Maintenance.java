package dev.parley.postgres;

import dev.parley.BrokerException;
import dev.parley.engine.listing.ListingChanges;
import dev.parley.engine.store.OpenWork;
import dev.parley.postgres.cluster.SilentNodes;
import dev.parley.postgres.connection.Database;
import dev.parley.postgres.connection.Sql;
import dev.parley.postgres.statement.Rows;
import dev.parley.postgres.statement.Tallies;
import java.sql.SQLException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The store's background work: it repairs what races leave, and reports what holds vacuum back. For one thread. */
final class Maintenance {

    private static final Logger LOG = LoggerFactory.getLogger(Maintenance.class);
    private static final long TIDY_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long INSPECTION_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long REPORT_NANOS = TimeUnit.MINUTES.toNanos(1);

    private static final Duration TOO_OLD = Duration.ofMinutes(5);

    private record Place(int service, int priority, UUID group, UUID handle) {
        static final Place START = new Place(0, 0, new UUID(0, 0), new UUID(0, 0));
    }

    private final Database database;
    private final OpenWork openWork;
    private final Tallies tallies;
    private final SettledArrivals arrivals;
    private final SilentNodes silentNodes;
    private Place place = Place.START;
    private long nextTidy = System.nanoTime();
    private long nextInspection = System.nanoTime();
    private long nextReport = System.nanoTime();
    private String reported = "";

    Maintenance(Database database, OpenWork openWork, Tallies tallies, SettledArrivals arrivals) {
        this.arrivals = arrivals;
        this.openWork = openWork;
        this.database = database;
        this.tallies = tallies;
        silentNodes = new SilentNodes(database, SilentNodes.SILENCE);
    }

    void run() {
        long now = System.nanoTime();
        if (now - nextTidy >= 0) {
            boolean moreGroups =
                    database.task(sql -> sql.first(row -> row.getBoolean(1), "SELECT parley.drop_vacated_groups()")
                            .orElseThrow());
            nextTidy = database.task(this::tidy) > 0 || moreGroups ? now : now + TIDY_NANOS;
        }
        tallies.foldIfDue();
        settleArrivals();
        silentNodes.freeIfDue();
        if (now - nextInspection >= 0) {
            nextInspection = now + INSPECTION_NANOS;
            database.task(database.safety()::inspect);
            database.task(sql -> sql.list(row -> true, "SELECT parley.forget_mailbox_changes()"));
        }
        if (now - nextReport >= 0) {
            nextReport = now + REPORT_NANOS;
            report(openWork.oldestSnapshot()
                    .filter(oldest -> oldest.age().compareTo(TOO_OLD) > 0)
                    .map(oldest -> oldest.runner().description())
                    .orElse(""));
        }
    }

    /** Keeps up with the writers, so that a node's first long search need not wait for those that are open at that time. */
    private void settleArrivals() {
        try {
            database.task(sql -> arrivals.changesSince(sql, ListingChanges.NO_VERSION));
        } catch (BrokerException e) {
            LOG.debug("The next search finds out which arrivals are settled.", e);
        }
    }

    private int tidy(Sql sql) throws SQLException {
        Sql.Row<Integer> advance = row -> {
            place = row.getObject(1) == null
                    ? Place.START
                    : new Place(row.getInt(1), row.getInt(2), Rows.uuid(row, "at_group"), Rows.uuid(row, "at_handle"));
            return row.getInt("mended");
        };
        return sql.first(
                        advance,
                        "SELECT * FROM parley.tidy(?, ?, ?, ?)",
                        place.service(),
                        place.priority(),
                        place.group(),
                        place.handle())
                .orElseThrow();
    }

    private void report(String oldest) {
        if (!oldest.isEmpty() && !oldest.equals(reported)) {
            LOG.warn(
                    "A transaction, of {}, has been open for over five minutes. Until it ends, vacuum cannot remove consumed"
                            + " messages, and Parley gets steadily slower.",
                    oldest);
        }
        reported = oldest;
    }
}
