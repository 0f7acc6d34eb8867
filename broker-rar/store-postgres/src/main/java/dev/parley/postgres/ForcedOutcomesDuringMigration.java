package dev.parley.postgres;

import dev.parley.engine.store.ForcedOutcomes;
import dev.parley.engine.table.ForcedBranchRow;
import dev.parley.engine.table.Tables;
import dev.parley.engine.upgrade.Format1;
import dev.parley.postgres.connection.Database;
import dev.parley.postgres.connection.Sql;
import dev.parley.postgres.statement.Rows;
import dev.parley.postgres.statement.TableQueries;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Stores forced outcomes while a migration waits. It uses plain SQL, as this release's functions may not be installed
 * yet. Until the rows have been converted, the outcomes are notes of format 1.
 */
record ForcedOutcomesDuringMigration(Database database) implements ForcedOutcomes {

    /** Locks no table, so the migration can run as soon as the branch has ended. */
    @Override
    public void exclusively(UUID id, Runnable work) {
        database.task(task -> task.atomically(sql -> {
            sql.run("SELECT pg_advisory_xact_lock(hashtextextended('parley.group ' || ?, 0))", id);
            work.run();
            return true;
        }));
    }

    @Override
    public List<ForcedBranchRow> all() {
        return database.task(task -> task.atomically(sql -> areNotes(sql)
                ? sql.list(
                        row -> Format1.forcedBranch(Rows.uuid(row, "id"), row.getBytes("envelope")),
                        "SELECT id, envelope FROM parley.note WHERE kind = 'FORCED'")
                : TableQueries.all(sql, Tables.FORCED_BRANCH)));
    }

    @Override
    public boolean set(UUID id, @Nullable ForcedBranchRow forced) {
        return database.task(task -> task.atomically(sql -> {
            boolean notes = areNotes(sql);
            boolean existed = sql.first(
                            row -> true,
                            "DELETE FROM "
                                    + (notes ? "parley.note WHERE kind = 'FORCED' AND" : "parley.forced_branch WHERE")
                                    + " id = ? RETURNING id",
                            id)
                    .isPresent();
            if (forced != null && notes) {
                sql.run(
                        "INSERT INTO parley.note (id, kind, of_group, envelope, body) VALUES (?, 'FORCED', false, ?, '')",
                        id,
                        Format1.noteOf(forced));
            } else if (forced != null) {
                sql.run(
                        "INSERT INTO parley.forced_branch VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                        Tables.FORCED_BRANCH.valuesOf(forced).toArray());
            }
            return existed;
        }));
    }

    /**
     * Whether the outcomes are still notes. The row lock keeps that true, as the conversion starts by writing this row.
     * Format 1 lacks the column, so it is read through JSON.
     */
    private static boolean areNotes(Sql sql) throws SQLException {
        return sql.first(
                        row -> row.getBoolean(1),
                        "SELECT coalesce(to_jsonb(b) ->> 'converted_to', '1') = '1' FROM parley.broker b FOR SHARE")
                .orElseThrow();
    }
}
