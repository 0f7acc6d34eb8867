package dev.parley.sqlite;

import dev.parley.engine.provider.EmbeddedStoreProvider;
import dev.parley.engine.store.Store;
import dev.parley.engine.upgrade.StoreMigration;
import java.nio.file.Path;
import java.util.UUID;

/** The provider through which the other modules open, migrate and restore an SQLite store. */
public final class SqliteProvider implements EmbeddedStoreProvider {

    @Override
    public boolean isIn(Path directory) {
        return SqliteStore.isIn(directory);
    }

    @Override
    public Store open(Path directory) {
        return SqliteStore.open(directory);
    }

    @Override
    public CopySource openForCopy(Path directory) {
        SqliteStore store = SqliteStore.open(directory);
        return new CopySource(store, store::movedTo);
    }

    @Override
    public StoreMigration migration(Path directory) {
        return new SqliteMigration(directory);
    }

    @Override
    public UUID restore(Path backup, Path directory) {
        return Backups.restore(backup, directory);
    }
}
