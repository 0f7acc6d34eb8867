package dev.parley.postgres;

import dev.parley.engine.store.CensusContract;
import dev.parley.engine.store.LockContract;
import dev.parley.engine.store.NoteContract;
import dev.parley.engine.store.PrepareContract;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreContract;
import dev.parley.engine.store.ViewContract;
import dev.parley.postgres.script.Schema;
import dev.parley.testing.PostgresServer;
import org.junit.jupiter.api.Nested;

class PostgresContractTest {

    private final Schema schema = new Schema(PostgresServer.newSchemaName());

    @Nested
    class OwnData extends StoreContract {
        @Override
        protected Store open() {
            return Stores.own(schema, threads);
        }
    }

    @Nested
    class OwnLocks extends LockContract {
        @Override
        protected Store open() {
            return Stores.own(schema, threads);
        }
    }

    @Nested
    class OwnPrepares extends PrepareContract {
        @Override
        protected Store open() {
            return Stores.own(schema, threads);
        }
    }

    @Nested
    class SharedData extends StoreContract {
        @Override
        protected Store open() {
            return Stores.shared(schema, threads);
        }
    }

    @Nested
    class SharedLocks extends LockContract {
        @Override
        protected Store open() {
            return Stores.shared(schema, threads);
        }
    }

    @Nested
    class OwnNotes extends NoteContract {
        @Override
        protected Store open() {
            return Stores.own(schema, threads);
        }
    }

    @Nested
    class SharedNotes extends NoteContract {
        @Override
        protected Store open() {
            return Stores.shared(schema, threads);
        }
    }

    @Nested
    class Counts extends CensusContract {
        @Override
        protected Store open() {
            return Stores.own(schema, threads);
        }
    }

    @Nested
    class Views extends ViewContract {
        @Override
        protected Store open() {
            return Stores.own(schema, threads);
        }
    }
}
