package dev.parley.postgres;

import dev.parley.engine.store.BranchId;
import dev.parley.engine.store.OpenWork;
import dev.parley.postgres.cluster.Membership;
import dev.parley.postgres.connection.Database;
import dev.parley.postgres.connection.Faults;
import dev.parley.postgres.connection.Sql;
import dev.parley.postgres.statement.Calls;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * This node's prepared transactions. Thread-safe.
 *
 * <p>A branch is named {@code parley.<broker>.<node>.<xid>}. The name has no underscore, so the driver's own XA recovery
 * ignores it. A node lists only its own, so that no other node's recovery can take one for an orphan.
 */
final class PreparedBranches {

    private static final String NO_SUCH_BRANCH = "42704";
    private static final int ATTEMPTS = 3;

    // A copy of the schema in the same database has the same broker id. The tables that a branch locks show which
    // schema it belongs to.
    private static final String OF_THIS_SCHEMA = """
             WHERE database = current_database() AND starts_with(gid, ?) AND coalesce((
                SELECT bool_or(c.relnamespace = (SELECT relnamespace FROM pg_class WHERE oid = 'parley.broker'::regclass))
                FROM pg_locks own JOIN pg_locks held USING (virtualtransaction) JOIN pg_class c ON c.oid = held.relation
                WHERE own.transactionid = p.transaction AND own.granted AND c.relname IN ('endpoint', 'message', 'note')), true)
            """;

    private static final String OF_ALL_NODES = """
            SELECT gid, split_part(gid, '.', 3)::integer AS owner, n.name,
                (1000 * extract(epoch FROM now() - prepared))::bigint AS age,
                n.name IS NOT NULL AND coalesce(n.seen_at < now() - interval '30 s', true) AS orphaned
            FROM pg_prepared_xacts p LEFT JOIN parley.node n ON n.number::text = split_part(gid, '.', 3)""" + OF_THIS_SCHEMA;

    private final Database database;
    private final Membership membership;
    private final String brokerPrefix;
    private final String prefix;

    /** Branches that were reported as rolled back, although their PREPARE may have succeeded. */
    private final Set<BranchId> unanswered = ConcurrentHashMap.newKeySet();

    PreparedBranches(Database database, UUID broker, Membership membership) {
        this.database = database;
        this.membership = membership;
        // With the longest Xid, this comes to the 199 characters that PostgreSQL allows.
        brokerPrefix = "parley." + broker.toString().substring(0, 6) + ".";
        prefix = brokerPrefix + owner() + ".";
    }

    /** Checks that this node still owns its transaction node id, in the same round trip as the branch's last calls. */
    void prepare(Sql sql, Calls unsent, BranchId branch) throws SQLException {
        membership.addIdentityCheck(unsent);
        unsent.send();
        try {
            sql.execute("PREPARE TRANSACTION '" + name(owner(), branch) + "'");
        } catch (SQLException e) {
            if (Faults.isOutage(e)) {
                unanswered.add(branch);
            }
            throw e;
        }
    }

    /**
     * Rolls back the branches whose PREPARE got no answer. This frees their groups sooner than the transaction
     * manager's recovery would.
     */
    void rollBackUnanswered() {
        for (BranchId branch : List.copyOf(unanswered)) {
            finish(branch, false);
            unanswered.remove(branch);
        }
    }

    List<BranchId> list() {
        return database.task(sql -> sql.list(
                row -> parse(row.getString(1)), "SELECT gid FROM pg_prepared_xacts p" + OF_THIS_SCHEMA, prefix));
    }

    int owner() {
        return membership.branchNumber();
    }

    /** The branches of every node. A branch is orphaned if its node's heartbeat has stopped. */
    List<OpenWork.Prepared> listAll() {
        return database.task(sql -> sql.list(
                row -> new OpenWork.Prepared(
                        parse(row.getString("gid")),
                        row.getInt("owner"),
                        row.getString("name"),
                        Duration.ofMillis(row.getLong("age")),
                        row.getBoolean("orphaned")),
                OF_ALL_NODES,
                brokerPrefix));
    }

    /** Empty for a prepared transaction that is not one of this broker's branches. */
    Optional<BranchId> named(String name) {
        return name.startsWith(brokerPrefix) ? Optional.of(parse(name)) : Optional.empty();
    }

    boolean finish(BranchId branch, boolean commit) {
        return finish(owner(), branch, commit);
    }

    /** Retries at once after a lost connection, as a transaction manager would retry only minutes later. */
    boolean finish(int owner, BranchId branch, boolean commit) {
        String statement = (commit ? "COMMIT" : "ROLLBACK") + " PREPARED '" + name(owner, branch) + "'";
        AtomicInteger sent = new AtomicInteger();
        for (int attempt = 1; ; attempt++) {
            try {
                return database.tryTask(sql -> {
                    sent.incrementAndGet();
                    sql.execute(statement);
                    database.safety().awaitStandby(sql);
                    return true;
                });
            } catch (SQLException e) {
                if (NO_SUCH_BRANCH.equals(e.getSQLState())) {
                    // If the statement was sent before, that attempt succeeded and only its answer was lost.
                    return sent.get() > 1;
                }
                if (!Faults.isOutage(e) || attempt == ATTEMPTS) {
                    throw database.faults().translate(e);
                }
                database.faults().notice(e);
            }
        }
    }

    private String name(int owner, BranchId branch) {
        byte[] global = branch.getGlobalTransactionId();
        byte[] qualifier = branch.getBranchQualifier();
        ByteBuffer xid = ByteBuffer.allocate(Integer.BYTES + 1 + global.length + qualifier.length)
                .putInt(branch.formatId())
                .put((byte) global.length)
                .put(global)
                .put(qualifier);
        return brokerPrefix + owner + "." + Base64.getEncoder().withoutPadding().encodeToString(xid.array());
    }

    private static BranchId parse(String name) {
        byte[] xid = Base64.getDecoder().decode(name.substring(name.lastIndexOf('.') + 1));
        int start = Integer.BYTES + 1;
        int split = start + xid[Integer.BYTES];
        HexFormat hex = HexFormat.of();
        return new BranchId(
                ByteBuffer.wrap(xid).getInt(), hex.formatHex(xid, start, split), hex.formatHex(xid, split, xid.length));
    }
}
