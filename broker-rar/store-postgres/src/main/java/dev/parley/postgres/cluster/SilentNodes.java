package dev.parley.postgres.cluster;

import dev.parley.postgres.connection.Database;
import dev.parley.postgres.connection.Heartbeat;
import dev.parley.postgres.connection.Sql;
import java.sql.SQLException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Frees the groups of a node that is frozen or cut off, by ending the sessions of its open transactions. For one thread.
 *
 * <p>PostgreSQL would keep them until TCP gives up, which with a frozen node is never. A prepared transaction has no
 * session, and is left to its transaction manager.
 */
public final class SilentNodes {

    public static final Duration SILENCE = Duration.ofMinutes(1);

    /**
     * A table function that marks a transaction as the work of a node, given its {@link Heartbeat#mark()}. The lock is
     * shared and ends with the transaction, so it blocks nobody and works behind a pooler.
     */
    public static final String MARK = "pg_advisory_xact_lock_shared('parley.node'::regclass::oid::integer, ?) mark";

    private static final Logger LOG = LoggerFactory.getLogger(SilentNodes.class);
    private static final String NOT_PERMITTED = "42501";
    private static final int CHECKS_PER_SILENCE = 6;

    // Finds the sessions of silent nodes. A lock on one of Parley's tables distinguishes the mark from an application's
    // advisory lock with the same first key. A session that was used recently has a live client, even if its heartbeat
    // is late.
    private static final String ABANDONED = """
            WITH l AS MATERIALIZED (
                SELECT * FROM pg_locks WHERE database = (SELECT oid FROM pg_database WHERE datname = current_database())),
            silence AS (SELECT now() - ? * interval '1 ms' AS since)
            SELECT a.pid FROM l mark JOIN pg_stat_activity a USING (pid), silence
            WHERE mark.locktype = 'advisory' AND mark.objsubid = 2 AND mark.classid = 'parley.node'::regclass
                AND EXISTS (SELECT FROM l WHERE l.pid = a.pid AND l.relation IN (
                    'parley.endpoint'::regclass, 'parley.message'::regclass, 'parley.conversation_group'::regclass))
                AND coalesce(a.state_change < since, true)
                AND NOT EXISTS (SELECT FROM parley.node n
                    WHERE n.seen_at >= since AND ('x' || left(n.incarnation::text, 8))::bit(32)::integer::oid = mark.objid)""";

    private final Database database;
    private final Duration silence;
    private long nextCheck = System.nanoTime();
    private boolean warned;

    public SilentNodes(Database database, Duration silence) {
        this.database = database;
        this.silence = silence;
    }

    public void freeIfDue() {
        long now = System.nanoTime();
        // If this node could not reach the database, the others may have been unable to write their heartbeats too.
        if (now - nextCheck >= 0 && database.faults().contact().hasLasted(silence)) {
            nextCheck = now + silence.toNanos() / CHECKS_PER_SILENCE;
            database.task(sql -> {
                for (int process : sql.list(row -> row.getInt(1), ABANDONED, silence.toMillis())) {
                    end(sql, process);
                }
                return true;
            });
        }
    }

    private void end(Sql sql, int process) throws SQLException {
        try {
            sql.run("SELECT pg_terminate_backend(?)", process);
            LOG.warn(
                    "PostgreSQL process {} held conversation groups for a node that has been silent for {} s. Parley has"
                            + " ended it, so its transaction is rolled back and its messages are delivered again.",
                    process,
                    silence.toSeconds());
        } catch (SQLException e) {
            if (!NOT_PERMITTED.equals(e.getSQLState())) {
                throw e;
            }
            if (!warned) {
                warned = true;
                LOG.warn(
                        "PostgreSQL process {} holds conversation groups for a node that has gone silent, and this"
                                + " node's user may not end it. Connect every node as one user, or grant"
                                + " pg_signal_backend. To free the groups now, see in pg_stat_activity that the process is"
                                + " still that node's, and end it with pg_terminate_backend.",
                        process);
            }
        }
    }
}
