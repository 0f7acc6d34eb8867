package dev.parley.sqlite.statement;

import static java.util.stream.Collectors.joining;

import dev.parley.engine.listing.Listing;
import dev.parley.engine.listing.Lookup;
import dev.parley.engine.listing.RankRange;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.PlainMessage;
import dev.parley.engine.model.Rank;
import dev.parley.engine.model.Span;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.store.Offer;
import dev.parley.engine.store.StoreViews;
import dev.parley.sqlite.connection.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists waiting messages in order of rank. Without a lookup, a dialog is listed once, with the head of its queue. */
public final class OfferQueries {

    /**
     * A part of a range that an index has in one piece, as it has priority descending and age ascending. It is either
     * some of one priority, or all of several.
     */
    private record Piece(int highest, int lowest, long firstId, long lastId) {

        boolean isOnePriority() {
            return highest == lowest;
        }
    }

    private static final String ONE_PRIORITY = "e.priority = ?2 AND e.%1$s BETWEEN ?4 AND ?5";
    private static final String PRIORITIES = "e.priority BETWEEN ?3 AND ?2 AND e.%1$s <= ?5";
    private static final String HEADS_OF_ONE_PRIORITY = heads(ONE_PRIORITY) + "24";
    private static final String HEADS_OF_PRIORITIES = heads(PRIORITIES) + "8 DESC, 24";

    /** The highest and the lowest, which are 0 if no message waits. */
    private static final String PRIORITIES_IN_USE = Stream.of(
                    "endpoint INDEXED BY waiting_by_age WHERE oldest IS NOT NULL",
                    "message INDEXED BY plain_alone WHERE offered AND group_id = handle",
                    "message INDEXED BY plain_grouped_by_age WHERE offered AND group_id != handle")
            .map("""
                    SELECT (SELECT max(priority) FROM %1$s AND service = ?1) highest,
                        (SELECT min(priority) FROM %1$s AND service = ?1) lowest"""::formatted)
            .collect(joining(" UNION ALL ", "SELECT max(highest), min(lowest) FROM (", ")"));

    private static final String KEYED = """
            SELECT e.priority, e.id, e.handle FROM message e INDEXED BY %s
            WHERE %s AND e.box = 0 AND e.service = ?1 AND %s
                AND coalesce(e.offered, (SELECT oldest IS NOT NULL FROM endpoint WHERE handle = e.handle))
            ORDER BY e.priority DESC, e.id""";

    private static final String RANK_OF_HEAD = """
            SELECT priority, oldest FROM endpoint WHERE handle = ?1 AND oldest IS NOT NULL
            UNION ALL SELECT priority, id FROM message WHERE handle = ?1 AND box = 0 AND sequence = 0 AND offered""";

    private static final long LAST_ID = Rank.ofKey(RankRange.ALL.last()).arrival();

    private final Sql sql;
    private final Listing listing;
    private final int limit;

    public OfferQueries(Sql sql, Listing listing, int limit) {
        this.sql = sql;
        this.listing = listing;
        this.limit = limit;
    }

    /** The rank at which a dialog or a plain message is listed, if it is. */
    public static Optional<Rank> rankOf(Sql sql, UUID handle) throws SQLException {
        return sql.first(row -> new Rank(row.getInt(1), row.getLong(2)), RANK_OF_HEAD, handle);
    }

    public List<Offer> list(List<RankRange> ranges, Predicate<UUID> busy) throws SQLException {
        List<Piece> pieces =
                ranges.stream().flatMap(range -> piecesOf(range).stream()).toList();
        Lookup lookup = listing.lookup();
        if (lookup != null) {
            return lookUp(lookup, pieces);
        }
        List<Offer> offers = new ArrayList<>();
        for (int service : listing.services()) {
            offers.addAll(heads(service, pieces, busy));
        }
        return offers.stream()
                .sorted(Comparator.comparing(Offer::rank))
                .limit(limit)
                .toList();
    }

    private List<Offer> heads(int service, List<Piece> pieces, Predicate<UUID> busy) throws SQLException {
        List<Offer> heads = new ArrayList<>();
        for (Piece piece : occupied(service, pieces)) {
            try (ResultSet rows = sql.query(
                    piece.isOnePriority() ? HEADS_OF_ONE_PRIORITY : HEADS_OF_PRIORITIES,
                    service,
                    piece.highest(),
                    piece.lowest(),
                    piece.firstId(),
                    piece.lastId(),
                    Queries.idFilter(listing.contracts()),
                    listing.dialogsOnly())) {
                while (rows.next()) {
                    UUID group = Sql.uuid(rows, 10);
                    Rank rank = new Rank(rows.getInt(8), rows.getLong(24));
                    heads.add(
                            busy.test(group)
                                    ? new Offer(group, rank, null)
                                    : offer(Queries.readDialog(rows), rank).orElseThrow());
                    if (heads.size() == limit) {
                        return heads;
                    }
                }
            }
        }
        return heads;
    }

    /** Most queues use one priority, and a search has a piece for each of the ten. */
    private List<Piece> occupied(int service, List<Piece> pieces) throws SQLException {
        if (pieces.size() <= 2) {
            return pieces;
        }
        return sql.first(
                        row -> {
                            int highest = row.getInt(1);
                            int lowest = row.getInt(2);
                            return pieces.stream()
                                    .filter(piece -> piece.lowest() <= highest && piece.highest() >= lowest)
                                    .toList();
                        },
                        PRIORITIES_IN_USE,
                        service)
                .orElseThrow();
    }

    /** Tries again if a message leaves before it has been read, as a short result would say that there are no more. */
    private List<Offer> lookUp(Lookup lookup, List<Piece> pieces) throws SQLException {
        while (true) {
            NavigableMap<Rank, UUID> found = handlesOf(lookup, pieces);
            List<Offer> offers = new ArrayList<>();
            for (Map.Entry<Rank, UUID> message : found.entrySet()) {
                Optional<StoredDialog> dialog = Queries.dialog(sql, message.getValue());
                if (dialog.isPresent()) {
                    offer(dialog.get(), message.getKey()).ifPresent(offers::add);
                }
            }
            if (offers.size() == found.size()) {
                return offers;
            }
        }
    }

    private NavigableMap<Rank, UUID> handlesOf(Lookup lookup, List<Piece> pieces) throws SQLException {
        // Each key is a query of its own. Without this bound, a later one could see a commit that an earlier one
        // missed.
        long lastId = Tallies.lastId(sql);
        NavigableMap<Rank, UUID> found = new TreeMap<>();
        for (int service : listing.services()) {
            for (Piece piece : pieces) {
                List<Object> bounds = List.of(
                        service, piece.highest(), piece.lowest(), piece.firstId(), Math.min(piece.lastId(), lastId));
                String range = (piece.isOnePriority() ? ONE_PRIORITY : PRIORITIES).formatted("id");
                for (long key : lookup.correlationKeys()) {
                    add(KEYED.formatted("message_by_correlation", "e.correlation_key = ?6", range), bounds, found, key);
                }
                for (long key : lookup.idKeys()) {
                    add(KEYED.formatted("message_by_id", "e.id_key = ?6", range), bounds, found, key);
                }
                for (Span place : lookup.places()) {
                    String query = KEYED.formatted("message_key", "e.handle = ?6 AND e.sequence = ?7", range);
                    add(query, bounds, found, place.handle(), place.first());
                }
            }
        }
        return found;
    }

    private void add(String query, List<Object> bounds, NavigableMap<Rank, UUID> found, Object... key)
            throws SQLException {
        List<Object> parameters = new ArrayList<>(bounds);
        parameters.addAll(List.of(key));
        try (ResultSet rows = sql.query(query, parameters.toArray())) {
            for (int read = 0; read < limit && rows.next(); read++) {
                found.put(new Rank(rows.getInt(1), rows.getLong(2)), Sql.uuid(rows, 3));
                if (found.size() > limit) {
                    found.pollLastEntry();
                }
            }
        }
    }

    private Optional<Offer> offer(StoredDialog dialog, Rank rank) throws SQLException {
        return sql.first(
                row -> Offer.of(
                        new StoreViews.Placed(dialog, MessageBox.QUEUE, Queries.readMessage(sql, row, false), 0)),
                Queries.BY_ID,
                rank.arrival());
    }

    private static List<Piece> piecesOf(RankRange range) {
        Rank first = Rank.ofKey(range.first());
        Rank last = Rank.ofKey(range.last());
        if (first.priority() <= last.priority()) {
            return range.isEmpty()
                    ? List.of()
                    : List.of(new Piece(first.priority(), last.priority(), first.arrival(), last.arrival()));
        }
        int highest = first.priority() - (first.arrival() == 0 ? 0 : 1);
        int lowest = last.priority() + (last.arrival() == LAST_ID ? 0 : 1);
        List<Piece> pieces = new ArrayList<>();
        if (highest < first.priority()) {
            pieces.add(new Piece(first.priority(), first.priority(), first.arrival(), LAST_ID));
        }
        if (highest >= lowest) {
            pieces.add(new Piece(highest, lowest, 0, LAST_ID));
        }
        if (lowest > last.priority()) {
            pieces.add(new Piece(last.priority(), last.priority(), 0, last.arrival()));
        }
        return pieces;
    }

    /** The query up to its ORDER BY. In {@code range}, %1$s stands for the column with the id of the next message. */
    private static String heads(String range) {
        String plain = "WHERE e.service = ?1 AND offered AND NOT ?7 AND " + Queries.allows("?6", PlainMessage.CONTRACT)
                + " AND " + range.formatted("id");
        return Queries.DIALOG.formatted("INDEXED BY waiting_by_age")
                + "WHERE e.service = ?1 AND e.oldest IS NOT NULL AND "
                + Queries.allows("?6", "e.contract") + " AND " + range.formatted("oldest")
                + " UNION ALL " + PlainQueries.PLAIN.formatted("INDEXED BY plain_alone") + plain
                + " AND group_id = handle"
                + " UNION ALL " + PlainQueries.PLAIN.formatted("INDEXED BY plain_grouped_by_age") + plain
                + " AND group_id != handle ORDER BY ";
    }
}
