package dev.parley.sqlite;

import dev.parley.engine.store.CensusContract;
import dev.parley.engine.store.LockContract;
import dev.parley.engine.store.NoteContract;
import dev.parley.engine.store.PrepareContract;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreContract;
import dev.parley.engine.store.ViewContract;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

class SqliteContractTest {

    @TempDir
    Path directory;

    @Nested
    class Data extends StoreContract {
        @Override
        protected Store open() {
            return SqliteStore.open(directory);
        }
    }

    @Nested
    class Locks extends LockContract {
        @Override
        protected Store open() {
            return SqliteStore.open(directory);
        }
    }

    @Nested
    class Prepares extends PrepareContract {
        @Override
        protected Store open() {
            return SqliteStore.open(directory);
        }
    }

    @Nested
    class Notes extends NoteContract {
        @Override
        protected Store open() {
            return SqliteStore.open(directory);
        }
    }

    @Nested
    class Counts extends CensusContract {
        @Override
        protected Store open() {
            return SqliteStore.open(directory);
        }
    }

    @Nested
    class Views extends ViewContract {
        @Override
        protected Store open() {
            return SqliteStore.open(directory);
        }
    }
}
