package dev.parley.postgres;

import dev.parley.engine.model.Content;
import dev.parley.engine.store.ForcedOutcomes;
import dev.parley.postgres.connection.Database;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Uses plain SQL, as this release's functions may not be installed yet. These notes are the same in every format. */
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
    public boolean set(UUID id, @Nullable Content value) {
        return database.task(task -> task.atomically(sql -> {
            boolean existed = sql.first(
                            row -> true, "DELETE FROM parley.note WHERE id = ? AND kind = 'FORCED' RETURNING id", id)
                    .isPresent();
            if (value != null) {
                sql.run(
                        "INSERT INTO parley.note (id, kind, of_group, envelope, body) VALUES (?, 'FORCED', false, ?, ?)",
                        id,
                        value.envelope(),
                        value.body());
            }
            return existed;
        }));
    }
}
