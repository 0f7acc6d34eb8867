package dev.parley.postgres.schema;

import dev.parley.postgres.connection.Sql;
import dev.parley.postgres.script.Schema;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Detects that the tables are a copy, and not the original. A standby has the same files, and counts as the original.
 *
 * <p>The table {@code parley.home} records where the tables were. A restore creates them anew, which nearly always
 * changes their object ids. In case it does not, the row also records the transaction that wrote it and the cluster's
 * id. Repacking changes the first and pg_upgrade the second, so only both together mean a restore. A database that is
 * made from a template keeps all three, but has another database id in the same cluster.
 *
 * <p>This works in every format, and outside a transaction.
 */
public final class RestoreDetector {

    /** The states for a missing privilege and for an unsupported feature. */
    private static final Set<String> WITHHELD = Set.of("42501", "0A000");

    // Format 1 has no database_id.
    private static final String SAME_PLACE = """
            SELECT FROM parley.home h, CAST(? AS bigint) this_cluster
            WHERE table_id = h.tableoid AND (written_by = h.xmin::text OR cluster = this_cluster)
                AND (cluster <> this_cluster OR coalesce((to_jsonb(h) ->> 'database_id')::oid = %s, true))""".formatted(Schema.DATABASE_ID);

    private static final String EXACT = "SELECT FROM parley.home WHERE written_by = xmin::text"
            + " AND cluster IS NOT DISTINCT FROM ?::bigint AND database_id = " + Schema.DATABASE_ID;

    private RestoreDetector() {}

    public static boolean isCopy(Sql sql) throws SQLException {
        return sql.first(row -> true, SAME_PLACE, cluster(sql)).isEmpty();
    }

    public static boolean recordLocation(Sql sql) throws SQLException {
        sql.run(Schema.recordingLocation(cluster(sql)));
        return true;
    }

    /** Records a repacking or a pg_upgrade, so that a later copy is still detected. */
    static void refresh(Sql sql) throws SQLException {
        if (sql.first(row -> true, EXACT, cluster(sql)).isEmpty() && !isCopy(sql)) {
            recordLocation(sql);
        }
    }

    /** The cluster's id; null if a hosted service does not reveal it. */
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
