package dev.parley.sqlite.schema;

import dev.parley.engine.upgrade.Format1;
import dev.parley.engine.upgrade.MigrationPlan;
import dev.parley.sqlite.connection.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;

/** The change of a store from one format to the next, within the caller's transaction. */
record Migration(int to, List<String> steps, Migration.Change change) {

    interface Change {
        void apply(Sql sql, Consumer<String> progress) throws SQLException;
    }

    /** In order, from format 1 on. A migration never changes once it is released. */
    static final List<Migration> ALL = List.of(new Migration(
            2,
            List.of(
                    MigrationPlan.step(
                            2,
                            "Give plain messages, subscriptions, remote endpoints and leases columns of their own, and count deliveries."),
                    Format1.STEP),
            (sql, progress) -> new Format2Migration(sql).run(progress)));

    static List<Migration> after(int format) {
        return ALL.stream().filter(migration -> migration.to > format).toList();
    }
}
