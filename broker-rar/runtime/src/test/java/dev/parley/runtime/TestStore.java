package dev.parley.runtime;

import dev.parley.engine.store.Store;
import dev.parley.sqlite.SqliteStore;
import java.nio.file.Path;

/** The store that the behaviour tests run on. */
final class TestStore {

    private final Path directory;

    TestStore(Path directory) {
        this.directory = directory;
    }

    /** An empty store the first time, and the same one after that. */
    Store open() {
        return SqliteStore.open(directory);
    }
}
