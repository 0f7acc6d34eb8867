package dev.parley.sqlite.statement;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.PlainMessage;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.store.StoreViews;
import dev.parley.sqlite.connection.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;

/** The reads of plain messages, which have no endpoint. */
public final class PlainQueries {

    /** The columns of {@link Queries#DIALOG}. A null state says that it is a plain message. */
    static final String PLAIN = """
        SELECT e.handle, NULL, NULL, NULL, e.service, e.origin, NULL, e.priority, e.expires_at, e.group_id, NULL, NULL, NULL,
            NULL, e.deliver_at, NULL, NULL, NULL, NULL, NULL, e.reviewed_for, NULL,
            EXISTS (SELECT 1 FROM parked_group WHERE id = e.group_id), e.id, NULL
        FROM message e %s
        """;

    /** Matches the plain message that is alone in the group ?1, whose id is then its handle. */
    static final String ALONE_IN_GROUP = "handle = ?1 AND box IN (0, 4) AND sequence = 0 AND group_id = handle";

    /**
     * The ids of the plain messages in the group ?1. A condition that is appended applies only to those that share the
     * group.
     */
    static final String IN_GROUP = "SELECT id FROM message INDEXED BY message_key WHERE " + ALONE_IN_GROUP
            + " UNION ALL SELECT id FROM message INDEXED BY plain_in_group WHERE group_id = ?1 AND group_id != handle";

    private static final String BY_HANDLE = PLAIN.formatted("INDEXED BY message_key")
            + "WHERE e.handle = ? AND e.box IN (0, 4) AND e.sequence = 0 AND e.origin IS NOT NULL";

    private static final String OF_GROUP = PLAIN.formatted("INDEXED BY plain_in_group")
            + "WHERE e.group_id = ? AND e.group_id != e.handle AND e.offered = ? AND e.handle >= ? ORDER BY e.handle";

    private static final String RUNS = "SELECT reviewed_for, service FROM message INDEXED BY plain_reviewed WHERE ";

    private static final String OF_RUN = PLAIN.formatted("INDEXED BY plain_reviewed")
            + "WHERE e.reviewed_for = ? AND e.service = ? AND e.handle >= ? ORDER BY e.handle";

    /**
     * The entries of the index plain_reviewed that have the same reviewed_for and service. They are in order of handle.
     */
    record Run(long review, int service) {}

    private PlainQueries() {}

    static Optional<StoredDialog> byHandle(Sql sql, UUID handle) throws SQLException {
        return sql.first(Queries::readDialog, BY_HANDLE, handle);
    }

    /**
     * The first plain messages that pass a view's filter and are in these boxes, in order of handle from {@code from}
     * on.
     */
    public static List<StoredDialog> page(
            Sql sql, StoreViews.Filter filter, Set<MessageBox> boxes, UUID from, int limit) throws SQLException {
        if (filter.farService() != null || Collections.disjoint(boxes, Set.of(MessageBox.QUEUE, MessageBox.DELAYED))) {
            return List.of();
        }
        Predicate<StoredDialog> wanted = found -> {
            PlainMessage plain = requireNonNull(found.plain());
            return boxes.contains(plain.box())
                    && (filter.group() == null || filter.group().equals(plain.group()))
                    && (filter.services().isEmpty() || filter.services().contains(plain.service()));
        };
        NavigableMap<String, StoredDialog> found = new TreeMap<>();
        UUID group = filter.group();
        if (!filter.handles().isEmpty()) {
            for (UUID handle : filter.handles()) {
                byHandle(sql, handle).filter(wanted).ifPresent(plain -> found.put(handle.toString(), plain));
            }
        } else if (group != null) {
            byHandle(sql, group).filter(wanted).ifPresent(plain -> found.put(group.toString(), plain));
            for (int offered = 0; offered <= 1; offered++) {
                add(sql.query(OF_GROUP, group, offered, from), wanted, limit, found);
            }
        } else {
            for (Run run : filter.services().isEmpty() ? runs(sql) : runsOf(sql, filter.services())) {
                add(sql.query(OF_RUN, run.review(), run.service(), from), wanted, limit, found);
            }
        }
        return found.tailMap(from.toString()).values().stream().limit(limit).toList();
    }

    static PlainMessage read(ResultSet row) throws SQLException {
        return new PlainMessage(
                Sql.uuid(row, 1),
                Sql.uuid(row, 10),
                row.getInt(5),
                row.getString(6),
                row.getInt(8),
                Queries.time(row, 15),
                Queries.time(row, 9),
                row.getLong(21));
    }

    static List<Run> runs(Sql sql) throws SQLException {
        List<Run> runs = new ArrayList<>();
        for (Optional<Run> run = runAfter(sql, new Run(-1, 0)); run.isPresent(); run = runAfter(sql, run.get())) {
            runs.add(run.get());
        }
        return runs;
    }

    /** The runs that these services may have, without a look at those of others. */
    private static List<Run> runsOf(Sql sql, Set<Integer> services) throws SQLException {
        List<Run> runs = new ArrayList<>();
        for (Optional<Run> run = firstAfterReview(sql, -1);
                run.isPresent();
                run = firstAfterReview(sql, run.get().review())) {
            for (int service : services) {
                runs.add(new Run(run.get().review(), service));
            }
        }
        return runs;
    }

    /** Finds the next run with two seeks, as a comparison of pairs would read all of the current one. */
    private static Optional<Run> runAfter(Sql sql, Run run) throws SQLException {

        Optional<Run> next = sql.first(
                PlainQueries::run,
                RUNS + "reviewed_for = ? AND service > ? ORDER BY service",
                run.review(),
                run.service());
        return next.isPresent() ? next : firstAfterReview(sql, run.review());
    }

    private static Optional<Run> firstAfterReview(Sql sql, long review) throws SQLException {
        return sql.first(PlainQueries::run, RUNS + "reviewed_for > ? ORDER BY reviewed_for, service", review);
    }

    private static Run run(ResultSet row) throws SQLException {
        return new Run(row.getLong(1), row.getInt(2));
    }

    /** Closes the rows. */
    private static void add(
            ResultSet rows, Predicate<StoredDialog> wanted, int limit, NavigableMap<String, StoredDialog> found)
            throws SQLException {
        try (rows) {
            for (int added = 0; added < limit && rows.next(); ) {
                StoredDialog plain = Queries.readDialog(rows);
                if (wanted.test(plain)) {
                    found.put(plain.endpoint().handle().toString(), plain);
                    added++;
                }
            }
        }
        while (found.size() > limit) {
            found.pollLastEntry();
        }
    }
}
