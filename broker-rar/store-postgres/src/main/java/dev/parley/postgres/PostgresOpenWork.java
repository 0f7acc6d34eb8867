package dev.parley.postgres;

import dev.parley.engine.store.OpenWork;
import dev.parley.postgres.connection.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The open transactions, from PostgreSQL's own views. Without pg_read_all_stats, the age of another user's is hidden.
 */
record PostgresOpenWork(Database database, PreparedBranches branches) implements OpenWork {

    // Row locks are not in pg_locks. A holder is recognised by its lock on the table and by having a transaction id,
    // and its rows appear only while somebody waits for them. The first waiter waits for the holder, and the others for
    // the first. An advisory lock with two keys is a node's mark or a reader slot, and not a group's lock.
    private static final String HOLDERS = """
            WITH l AS MATERIALIZED (
                SELECT *, virtualtransaction AS tx,
                    concat_ws('/', locktype, relation, page, tuple, transactionid, classid, objid, objsubid) AS what
                FROM pg_locks
                WHERE coalesce(database, 0) IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))),
            holder AS (
                SELECT tx, min(pid) AS pid FROM l WHERE granted GROUP BY tx
                HAVING bool_or(relation = 'parley.conversation_group'::regclass AND mode = 'RowShareLock')
                        AND bool_or(locktype = 'transactionid')
                    OR bool_or(relation = 'parley.endpoint'::regclass) AND bool_or(locktype = 'advisory' AND objsubid = 1)),
            waits AS (
                SELECT h.tx, w.tx AS waiter, w.pid, h.locktype FROM l h JOIN l w USING (what) WHERE h.granted AND NOT w.granted),
            waiter AS (
                SELECT tx, waiter, pid FROM waits WHERE locktype <> 'tuple'
                UNION
                SELECT ahead.tx, behind.waiter, behind.pid FROM waits ahead JOIN waits behind ON behind.tx = ahead.waiter
                WHERE behind.locktype = 'tuple')
            SELECT h.pid, p.gid, a.application_name, host(a.client_addr) AS client,
                (1000 * extract(epoch FROM now() - coalesce(p.prepared, a.xact_start, now())))::bigint AS age,
                ARRAY(SELECT pid FROM waiter WHERE tx = h.tx ORDER BY pid) AS waiters,
                ARRAY(SELECT DISTINCT (SELECT id FROM parley.conversation_group WHERE ctid = format('(%s,%s)', t.page, t.tuple)::tid)
                    FROM waiter w JOIN l t ON t.tx = w.waiter
                    WHERE w.tx = h.tx AND t.locktype = 'tuple' AND t.relation = 'parley.conversation_group'::regclass) AS groups
            FROM holder h
                LEFT JOIN pg_stat_activity a ON a.pid = h.pid
                LEFT JOIN pg_prepared_xacts p ON p.transaction::text IN (SELECT transactionid::text FROM l WHERE tx = h.tx AND granted)""";

    private static final String OLDEST = """
            SELECT *, (1000 * extract(epoch FROM now() - since))::bigint AS age FROM (
                SELECT pid, NULL AS gid, application_name, host(client_addr) AS client, xact_start AS since FROM pg_stat_activity
                    WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()
                        AND (backend_xmin IS NOT NULL OR backend_xid IS NOT NULL)
                UNION ALL
                SELECT NULL, gid, NULL, NULL, prepared FROM pg_prepared_xacts) open
            WHERE since IS NOT NULL ORDER BY since LIMIT 1""";

    @Override
    public List<Holder> holders() {
        return database.task(sql -> sql.list(
                row -> new Holder(
                        runner(row),
                        Duration.ofMillis(row.getLong("age")),
                        elements(row, "groups", UUID.class).toList(),
                        elements(row, "waiters", Integer.class)
                                .map(process -> process(process, ""))
                                .toList()),
                HOLDERS));
    }

    @Override
    public List<Prepared> prepared() {
        return branches.listAll();
    }

    @Override
    public int owner() {
        return branches.owner();
    }

    @Override
    public boolean finish(Prepared branch, boolean commit) {
        return branches.finish(branch.owner(), branch.id(), commit);
    }

    @Override
    public Optional<Snapshot> oldestSnapshot() {
        return database.task(sql ->
                sql.first(row -> new Snapshot(runner(row), Duration.ofMillis(row.getLong("age"))), OLDEST));
    }

    private Runner runner(ResultSet row) throws SQLException {
        String name = row.getString("gid");
        if (name != null) {
            return branches.named(name)
                    .map(Runner::of)
                    .orElseGet(() -> new Runner("prepared transaction '" + name + "'", 0, null, null));
        }
        List<String> details =
                new ArrayList<>(Arrays.asList(row.getString("application_name"), row.getString("client")));
        details.removeIf(detail -> detail == null || detail.isEmpty());
        return process(row.getInt("pid"), details.isEmpty() ? "" : " (" + String.join(", ", details) + ")");
    }

    private static Runner process(int process, String details) {
        return new Runner("PostgreSQL process " + process + details, process, null, null);
    }

    private static <T> Stream<T> elements(ResultSet row, String column, Class<T> type) throws SQLException {
        return Stream.of((Object[]) row.getArray(column).getArray())
                .filter(type::isInstance)
                .map(type::cast);
    }
}
