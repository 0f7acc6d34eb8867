package dev.parley.postgres;

import java.sql.SQLException;

/**
 * Tells a restored dump from the database that it was made of. A standby has the same files, and so counts as the same.
 *
 * <p>A restore makes the tables anew, which nearly always gives them other object ids. For when it does not, the row
 * records the transaction that wrote it. Repacking changes that too, and pg_upgrade changes the cluster's id, so only
 * both together mean a restore.
 */
final class Home {
    private Home() {}

    static boolean isElsewhere(Sql sql) throws SQLException {
        String same =
                "SELECT FROM parley.home WHERE table_id = tableoid AND (written_by = xmin::text OR cluster = parley.cluster_id())";
        return sql.first(row -> true, same).isEmpty();
    }

    static boolean settle(Sql sql) throws SQLException {
        sql.run("SELECT parley.make_home()");
        return true;
    }
}
