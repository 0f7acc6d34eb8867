package dev.parley.sqlite;

import dev.parley.engine.upgrade.MigrationPlan;
import dev.parley.engine.upgrade.StoreMigration;
import dev.parley.sqlite.connection.Faults;
import dev.parley.sqlite.connection.Sql;
import dev.parley.sqlite.schema.Migrator;
import dev.parley.sqlite.schema.Schema;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.function.Consumer;

/** Migrates the store in a directory without opening the broker. */
public record SqliteMigration(Path directory) implements StoreMigration {

    /** Takes no lock, so it works beside a running broker. */
    @Override
    public MigrationPlan plan() {
        Path file = directory.resolve(Schema.FILE);
        try (Sql sql = Sql.reading(file)) {
            Schema.check(sql, file);
            return new Migrator(sql, SqliteStore.description(directory)).plan();
        } catch (SQLException e) {
            throw Faults.notOpened(file, e);
        }
    }

    @Override
    public void run(Consumer<String> progress) {
        SqliteStore.open(directory, progress).close();
    }

    @Override
    public void close() {
        // Nothing is held between calls.
    }
}
