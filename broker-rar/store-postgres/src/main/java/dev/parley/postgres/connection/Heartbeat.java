package dev.parley.postgres.connection;

import dev.parley.postgres.script.Schema;
import java.sql.SQLException;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** Shows the other nodes that this run of this node is alive. Thread-safe. */
public final class Heartbeat {

    /** A heartbeat need not be durable, and must not wait for a standby. */
    public static final String WITHOUT_SYNC = "SELECT set_config('synchronous_commit', 'off', true); ";

    private static final long OVERDUE_NANOS = TimeUnit.SECONDS.toNanos(3);

    // Inserts the row again if it is missing. Other nodes delete it after a day of silence, which this node may
    // survive.
    private static final String BEAT = WITHOUT_SYNC + """
            WITH own AS (UPDATE parley.node SET seen_at = now() WHERE incarnation = ? RETURNING 1)
            INSERT INTO parley.node (incarnation, format, seen_at) SELECT ?, ?, now() WHERE NOT EXISTS (SELECT FROM own)""";

    private final UUID incarnation = UUID.randomUUID();
    private volatile long latest = System.nanoTime();

    public UUID incarnation() {
        return incarnation;
    }

    /** The key that distinguishes this node's transactions from others': the first 32 bits of its incarnation. */
    public int mark() {
        return (int) (incarnation.getMostSignificantBits() >>> Integer.SIZE);
    }

    public void beat(Sql sql) throws SQLException {
        sql.run(BEAT, incarnation, incarnation, Schema.FORMAT);
        latest = System.nanoTime();
    }

    /** The sweeper writes a heartbeat every second, unless it is busy or waits for a connection. */
    public boolean isOverdue() {
        return System.nanoTime() - latest > OVERDUE_NANOS;
    }
}
