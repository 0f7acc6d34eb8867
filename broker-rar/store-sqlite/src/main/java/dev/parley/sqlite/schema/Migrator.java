package dev.parley.sqlite.schema;

import dev.parley.BrokerException;
import dev.parley.engine.upgrade.MigrationPlan;
import dev.parley.sqlite.connection.Faults;
import dev.parley.sqlite.connection.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;

/** Brings a store to the current format, in one transaction. The caller holds the directory's lock. */
public record Migrator(Sql sql, String store) {

    public MigrationPlan plan() throws SQLException {
        int from = Schema.format(sql);
        List<String> steps = Migration.after(from).stream()
                .flatMap(migration -> migration.steps().stream())
                .toList();
        return new MigrationPlan(store, from, Schema.FORMAT, steps, List.of());
    }

    /** After a failure the caller closes the connection, which rolls the transaction back. */
    public void run(Consumer<String> progress) throws SQLException {
        MigrationPlan plan = plan();
        if (plan.steps().isEmpty()) {
            return;
        }
        progress.accept(plan.begun());
        try {
            sql.execute("BEGIN IMMEDIATE");
            for (Migration migration : Migration.after(plan.from())) {
                migration.change().apply(sql, progress);
            }

            sql.execute("PRAGMA user_version = " + Schema.FORMAT);
            sql.execute("COMMIT");
        } catch (SQLException e) {
            if (!Faults.isFull(e)) {
                throw e;
            }
            throw new BrokerException(
                    BrokerException.STORE_FAILED,
                    "The disk is too full to migrate %s, and nothing was changed. Free twice the size of %s."
                            .formatted(store, Schema.FILE),
                    e);
        }
        sql.emptyLog();
        progress.accept(plan.finished());
    }
}
