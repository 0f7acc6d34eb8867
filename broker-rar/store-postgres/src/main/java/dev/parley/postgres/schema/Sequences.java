package dev.parley.postgres.schema;

import dev.parley.BrokerException;
import dev.parley.postgres.connection.Sql;
import java.sql.SQLException;

/** Reads the sequences, and raises them above what is stored. Logical replication copies the rows, and leaves sequences at their start. */
public final class Sequences {

    // Each message that has entered a queue took an arrival number. So the tallies reveal a restarted sequence without
    // a scan.
    private static final String ARRIVALS_EVER = """
            (SELECT coalesce(sum(added), 0)::bigint FROM parley.tally WHERE box = 0)
                + (SELECT count(*) FROM parley.tally_entry WHERE box = 0 AND added)""";
    /** The function needs only USAGE on the sequence, whereas selecting from it needs SELECT. */
    private static final String LAST_ARRIVAL = "coalesce(pg_sequence_last_value('parley.arrival'), 0)";

    private static final String LAG = """
            SELECT highest, has_sequence_privilege('parley.arrival', 'UPDATE'), quote_ident(current_user),
                (SELECT relnamespace::regnamespace || '.arrival' FROM pg_class WHERE oid = 'parley.arrival'::regclass)
            FROM (SELECT greatest(max(rank & ((1::bigint << 56) - 1)), %s) AS highest FROM parley.message) stored
            WHERE highest > %s""".formatted(ARRIVALS_EVER, LAST_ARRIVAL);

    private static final String RAISE_ARRIVALS =
            "SELECT setval('parley.arrival', highest) FROM CAST(? AS bigint) highest WHERE highest > " + LAST_ARRIVAL;

    // This sequence cycles, so a value below a stored number proves nothing. It is raised only if it has never been
    // used.
    private static final String RAISE_NODE_NUMBERS = """
            SELECT setval(numbers, (SELECT max(number) FROM parley.node))
            FROM CAST(pg_get_serial_sequence('parley.node', 'number') AS regclass) numbers
            WHERE CASE WHEN has_sequence_privilege(numbers, 'UPDATE') AND has_sequence_privilege(numbers, 'USAGE')
                THEN pg_sequence_last_value(numbers) IS NULL END""";

    private static final String RAISE_REQUEST_IDS = """
            SELECT setval('parley.request_id', highest) FROM (SELECT greatest(
                (SELECT max(id) FROM parley.post_request), (SELECT max(id) FROM parley.dialog_request)) AS highest) stored
            WHERE CASE WHEN has_sequence_privilege('parley.request_id', 'UPDATE') AND has_sequence_privilege('parley.request_id', 'USAGE')
                THEN highest > coalesce(pg_sequence_last_value('parley.request_id'), 0) END""";

    private record Lag(long highest, boolean mayRaise, String user, String sequence) {}

    private Sequences() {}

    public static void raiseNodeNumbers(Sql sql) throws SQLException {
        sql.run(RAISE_NODE_NUMBERS);
    }

    /** Keeps new requests from SQL behind those that a copy holds. */
    static void raiseRequestIds(Sql sql) throws SQLException {
        sql.run(RAISE_REQUEST_IDS);
    }

    /**
     * Raises the arrival sequence. That scans all messages, so it is done only in a copy, or if the tallies show a lag.
     */
    static void raiseArrivals(Sql sql, String store) throws SQLException {
        String behind = "SELECT WHERE " + ARRIVALS_EVER + " > " + LAST_ARRIVAL;
        if (!RestoreDetector.isCopy(sql) && sql.first(row -> true, behind).isEmpty()) {
            return;
        }
        Lag lag = sql.first(row -> new Lag(row.getLong(1), row.getBoolean(2), row.getString(3), row.getString(4)), LAG)
                .orElse(null);
        if (lag == null) {
            return;
        }
        if (!lag.mayRaise()) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    ("Parley cannot use %1$s: the sequence %2$s is behind the stored messages, as after logical replication, and the user %3$s may not raise it."
                                    + " Have its owner run GRANT UPDATE ON SEQUENCE %2$s TO %3$s, or SELECT setval('%2$s', %4$s). Then start again.")
                            .formatted(store, lag.sequence(), lag.user(), lag.highest()));
        }
        sql.run(RAISE_ARRIVALS, lag.highest());
    }
}
