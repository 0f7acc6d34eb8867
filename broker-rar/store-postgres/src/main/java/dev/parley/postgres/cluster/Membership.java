package dev.parley.postgres.cluster;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.engine.provider.NodeIdentity;
import dev.parley.postgres.connection.Database;
import dev.parley.postgres.connection.Heartbeat;
import dev.parley.postgres.connection.Sql;
import dev.parley.postgres.script.Schema;
import dev.parley.postgres.statement.Calls;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node's row in the table of nodes, with its heartbeat. Thread-safe.
 *
 * <p>A transaction manager rolls back the prepared branches that carry its node id and are not in its log, in the
 * application's databases too. So two servers must never run under one id. A server may take an id over only when its
 * last owner is gone and has left nothing prepared.
 */
public final class Membership {

    private static final Logger LOG = LoggerFactory.getLogger(Membership.class);
    private static final long BEAT_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long WATCH_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final String LIVE = "seen_at > now() - interval '10 s'";

    private final Database database;
    private final @Nullable NodeIdentity node;
    private final @Nullable NodeIdentity sharedIdentity;
    private final UUID incarnation;
    private final int number;
    private volatile boolean hasDuplicateId;
    private volatile boolean alone;
    private volatile long lastBeat = System.nanoTime();

    /**
     * With a null {@code node}, no id is checked. A node that does not prepare may share its id until it needs two
     * phases.
     */
    public Membership(Database database, Sql sql, @Nullable NodeIdentity node, boolean prepares) throws SQLException {
        this.database = database;
        incarnation = database.heartbeat().incarnation();
        this.node = prepares ? node : null;
        sharedIdentity = prepares ? null : node;
        sql.run("DELETE FROM parley.node WHERE name IS NULL AND seen_at < now() - interval '1 day'");
        if (node != null && prepares) {
            Optional<String> lastBeatSeen = awaitSilence(sql, node);
            number = sql.atomically(own -> takeName(own, node, lastBeatSeen));
        } else {
            number = insert(sql, node, "shared_name");
            checkForDuplicateId(sql);
        }
    }

    /** The number that identifies this node in the names of its branches. Nodes without a name share 0. */
    public int branchNumber() {
        return node == null ? 0 : number;
    }

    public void addIdentityCheck(Calls calls) {
        if (node != null) {
            calls.call("vouch", List.of(node.name(), incarnation));
        }
    }

    /** Whether the last heartbeat found no other node. A node that has joined since finds its messages by polling. */
    public boolean isAlone() {
        return alone;
    }

    public void requireUniqueId() {
        if (hasDuplicateId) {
            throw duplicate(requireNonNull(sharedIdentity), "is running, and this transaction needs two-phase commit");
        }
    }

    public void beat() {
        if (System.nanoTime() - lastBeat >= BEAT_NANOS) {
            lastBeat = System.nanoTime();
            database.task(sql -> {
                database.heartbeat().beat(sql);
                checkForDuplicateId(sql);
                alone = sql.first(
                                row -> true, "SELECT FROM parley.node WHERE incarnation <> ? AND " + LIVE, incarnation)
                        .isEmpty();
                return true;
            });
        }
    }

    public void leave() {
        String statement = node == null
                ? "DELETE FROM parley.node WHERE incarnation = ?"
                : "UPDATE parley.node SET seen_at = NULL WHERE incarnation = ?";
        try {
            database.task(sql -> {
                sql.run(Heartbeat.WITHOUT_SYNC + statement, incarnation);
                return true;
            });
        } catch (BrokerException e) {
            LOG.debug("The node's row goes stale by itself.", e);
        }
    }

    private void checkForDuplicateId(Sql sql) throws SQLException {
        String query = "SELECT FROM parley.node WHERE ? IN (name, shared_name) AND installation <> ? AND " + LIVE;
        hasDuplicateId = sharedIdentity != null
                && sql.first(row -> true, query, sharedIdentity.name(), sharedIdentity.installation())
                        .isPresent();
    }

    /**
     * Waits for the heartbeat of this id to go stale, and returns the last one. A recent heartbeat may be from a server
     * that has just crashed, so only a further one shows that it is alive.
     */
    private static Optional<String> awaitSilence(Sql sql, NodeIdentity node) throws SQLException {
        Optional<String> first = lastBeat(sql, node);
        String recent =
                "SELECT FROM parley.node WHERE name = ? AND seen_at BETWEEN now() - interval '4 s' AND now() + interval '4 s'";
        while (sql.first(row -> true, recent, node.name()).isPresent()) {
            LockSupport.parkNanos(WATCH_NANOS);
            Optional<String> latest = lastBeat(sql, node);
            if (latest.isPresent() && !latest.equals(first)) {
                throw duplicate(node, "is running");
            }
        }
        return first;
    }

    private int takeName(Sql sql, NodeIdentity wanted, Optional<String> lastBeatSeen) throws SQLException {
        // The lock stops every heartbeat, so it must not last if this node freezes.
        sql.run(
                "SET LOCAL idle_in_transaction_session_timeout = '10s'; LOCK TABLE parley.node IN SHARE ROW EXCLUSIVE MODE");
        Optional<String> latest = lastBeat(sql, wanted);
        if (latest.isPresent() && !latest.equals(lastBeatSeen)) {
            throw duplicate(wanted, "is starting");
        }
        Optional<Integer> own = sql.first(
                row -> row.getInt(1),
                "UPDATE parley.node SET incarnation = ?, format = ?, seen_at = now() WHERE name = ? AND installation = ? RETURNING number",
                incarnation,
                Schema.FORMAT,
                wanted.name(),
                wanted.installation());
        if (own.isPresent()) {
            return own.get();
        }
        String free = "SELECT WHERE pg_try_advisory_xact_lock(hashtextextended('parley.node ' || ?, 0))";
        if (sql.first(row -> true, free, wanted.name()).isEmpty()) {
            throw duplicate(
                    wanted,
                    "has prepared transactions that only it can finish (or parley-cli force-branch, if its log is lost)");
        }
        sql.run("DELETE FROM parley.node WHERE name = ?", wanted.name());
        return insert(sql, wanted, "name");
    }

    /**
     * Retries if the number is taken. That happens if the sequence has cycled, or has restarted and this user may not
     * raise it.
     */
    private int insert(Sql sql, @Nullable NodeIdentity joining, String nameColumn) throws SQLException {
        Optional<Integer> drawn;
        do {
            drawn = sql.first(
                    row -> row.getInt(1),
                    "INSERT INTO parley.node (" + nameColumn + ", installation, incarnation, format, seen_at)"
                            + " VALUES (?, ?, ?, ?, now()) ON CONFLICT (number) DO NOTHING RETURNING number",
                    joining == null ? null : joining.name(),
                    joining == null ? null : joining.installation(),
                    incarnation,
                    Schema.FORMAT);
        } while (drawn.isEmpty());
        return drawn.get();
    }

    private static Optional<String> lastBeat(Sql sql, NodeIdentity node) throws SQLException {
        return sql.first(
                row -> row.getString(1),
                "SELECT incarnation || ' ' || seen_at FROM parley.node WHERE name = ? AND seen_at IS NOT NULL",
                node.name());
    }

    private static BrokerException duplicate(NodeIdentity node, String state) {
        return new BrokerException(
                BrokerException.CONFIGURATION,
                ("Another server with the transaction node id '%s' uses this broker and %s. Each would roll back the"
                                + " other's prepared transactions. Give every server its own id, with -Djboss.tx.node.id."
                                + " Outside WildFly the id is in the file parley.installation, which two servers must not share.")
                        .formatted(node.name(), state));
    }
}
