package dev.parley.sqlite.statement;

import dev.parley.engine.model.PlainMessage;
import dev.parley.engine.model.Rank;
import dev.parley.engine.store.Claim;
import dev.parley.sqlite.connection.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the free group that a claim should try. It takes no lock, so the answer may be out of date at once. */
public final class GroupSearch {

    /** A group and the rank of its best dialog. */
    public record Candidate(int service, UUID group, Rank rank) {}

    /** How many further dialogs of groups already passed over are read, before the search seeks by group instead. */
    private static final int MOST_REPEATS = 64;

    private static final int FRONT = 16;

    private static final String DIALOGS =
            "SELECT group_id, priority, oldest, contract FROM endpoint INDEXED BY %s WHERE service = ?1 AND oldest IS NOT NULL AND "
                    + Queries.allows("?2", "contract");
    private static final String PLAIN = "SELECT group_id, priority, id, " + PlainMessage.CONTRACT
            + " FROM message INDEXED BY %s WHERE service = ?1 AND offered AND "
            + Queries.allows("?2", PlainMessage.CONTRACT);
    private static final String ALONE = PLAIN.formatted("plain_alone") + " AND group_id = handle";
    private static final String AFTER_GROUP = " AND priority = ?3 AND group_id > ?4";
    private static final String BY_AGE = DIALOGS.formatted("waiting_by_age") + " UNION ALL " + ALONE + " UNION ALL "
            + PLAIN.formatted("plain_grouped_by_age") + " AND group_id != handle ORDER BY 2 DESC, 3";
    private static final String BY_GROUP = DIALOGS.formatted("waiting_by_group") + AFTER_GROUP + " UNION ALL "
            + PLAIN.formatted("plain_grouped_by_group") + " AND group_id != handle" + AFTER_GROUP + " ORDER BY 1, 3";

    private final Sql sql;
    private final Claim claim;
    private final Predicate<UUID> locked;
    private final @Nullable String contracts;

    public GroupSearch(Sql sql, Claim claim, Predicate<UUID> locked) {
        this.sql = sql;
        this.claim = claim;
        this.locked = locked;
        contracts = Queries.idFilter(claim.contracts());
    }

    public @Nullable Candidate best() throws SQLException {
        Candidate best = null;
        for (int service : claim.services()) {
            Candidate candidate = claim.frontOnly() ? atFront(service) : byAge(service);
            if (candidate != null && candidate.rank().isBefore(best == null ? claim.before() : best.rank())) {
                best = candidate;
            }
        }
        return best;
    }

    /** The best free group among the first dialogs of any contract. */
    private @Nullable Candidate atFront(int service) throws SQLException {
        try (ResultSet rows = sql.query(BY_AGE, service, null)) {
            for (int read = 0; read < FRONT && rows.next(); read++) {
                Candidate candidate = read(service, rows);
                if (isFree(candidate) && (contracts == null || claim.contracts().contains(rows.getInt(4)))) {
                    return candidate;
                }
            }
            return null;
        }
    }

    private @Nullable Candidate byAge(int service) throws SQLException {
        Set<UUID> passed = new HashSet<>();
        int repeats = 0;
        Candidate candidate;
        try (ResultSet rows = sql.query(BY_AGE, service, contracts)) {
            do {
                if (!rows.next()) {
                    return null;
                }
                candidate = read(service, rows);
                if (isFree(candidate)) {
                    return candidate;
                }
            } while (passed.add(candidate.group()) || ++repeats < MOST_REPEATS);
        }
        return byGroup(service, candidate.rank().priority());
    }

    /** A locked group costs one probe here, however many dialogs it has. Priority holds, but age only in part. */
    private @Nullable Candidate byGroup(int service, int fromPriority) throws SQLException {
        for (int priority = fromPriority; priority > 0; priority--) {
            // The older of the two goes first, so that a stream of one kind cannot starve the other.
            Optional<Candidate> best = Stream.of(firstAlone(service, priority), firstGroup(service, priority))
                    .flatMap(Optional::stream)
                    .min(Comparator.comparing(Candidate::rank));
            if (best.isPresent()) {
                return best.get();
            }
        }
        return null;
    }

    /** The oldest free plain message that is alone in its group. */
    private Optional<Candidate> firstAlone(int service, int priority) throws SQLException {
        try (ResultSet rows = sql.query(ALONE + " AND priority = ?3 ORDER BY id", service, contracts, priority)) {
            while (rows.next()) {
                Candidate candidate = read(service, rows);
                if (isFree(candidate)) {
                    return Optional.of(candidate);
                }
            }
            return Optional.empty();
        }
    }

    /** The first free group by id, of the others. */
    private Optional<Candidate> firstGroup(int service, int priority) throws SQLException {
        Optional<Candidate> next =
                sql.first(row -> read(service, row), BY_GROUP, service, contracts, priority, new byte[0]);
        while (next.isPresent() && !isFree(next.get())) {
            next = sql.first(
                    row -> read(service, row),
                    BY_GROUP,
                    service,
                    contracts,
                    priority,
                    next.get().group());
        }
        return next;
    }

    private boolean isFree(Candidate candidate) {
        return !locked.test(candidate.group()) && !claim.skip().contains(candidate.group());
    }

    private static Candidate read(int service, ResultSet row) throws SQLException {
        return new Candidate(service, Sql.uuid(row, 1), new Rank(row.getInt(2), row.getLong(3)));
    }
}
