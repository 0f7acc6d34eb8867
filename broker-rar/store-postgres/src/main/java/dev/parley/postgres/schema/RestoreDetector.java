package dev.parley.postgres.schema;

import dev.parley.postgres.connection.Sql;
import dev.parley.postgres.script.Schema;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells a copy from the database that it was made of. A standby has the same files, and so counts as the same.
 *
 * <p>A restore makes the tables anew, which nearly always gives them other object ids. For when it does not, the row
 * records the transaction that wrote it. Repacking changes that too, and pg_upgrade changes the cluster's id, so only
 * both together mean a restore. A database that is made from a template keeps all three, and has another id in the same
 * cluster.
 *
 * <p>This works in every format, and outside a transaction.
 */
public final class RestoreDetector {

    /** No privilege, or no such feature. */
    private static final Set<String> WITHHELD = Set.of("42501", "0A000");

    // Format 1 has no database_id.
    private static final String SAME_PLACE = """
            SELECT FROM parley.home h, CAST(? AS bigint) this_cluster
            WHERE table_id = h.tableoid AND (written_by = h.xmin::text OR cluster = this_cluster)
                AND (cluster <> this_cluster OR coalesce((to_jsonb(h) ->> 'database_id')::oid = %s, true))""".formatted(Schema.DATABASE_ID);

    private static final String EXACT = "SELECT FROM parley.home WHERE written_by = xmin::text"
            + " AND cluster IS NOT DISTINCT FROM ?::bigint AND database_id = " + Schema.DATABASE_ID;

    private RestoreDetector() {}

    public static boolean isElsewhere(Sql sql) throws SQLException {
        return sql.first(row -> true, SAME_PLACE, cluster(sql)).isEmpty();
    }

    public static boolean settle(Sql sql) throws SQLException {
        sql.run(Schema.recordingHome(cluster(sql)));
        return true;
    }

    /** Takes note of a repacking or a pg_upgrade, so that a later copy is still told apart. */
    static void refresh(Sql sql) throws SQLException {
        if (sql.first(row -> true, EXACT, cluster(sql)).isEmpty() && !isElsewhere(sql)) {
            settle(sql);
        }
    }

    /** Null where a hosted service keeps it back. */
    private static @Nullable Long cluster(Sql sql) throws SQLException {
        try {
            return sql.first(row -> row.getLong(1), "SELECT system_identifier FROM pg_control_system()")
                    .orElseThrow();
        } catch (SQLException e) {
            if (WITHHELD.contains(String.valueOf(e.getSQLState()))) {
                return null;
            }
            throw e;
        }
    }
}
