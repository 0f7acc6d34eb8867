package dev.parley.postgres.provider;

import dev.parley.engine.provider.ApplicationServer;
import dev.parley.engine.provider.ContainerTransaction;
import dev.parley.engine.provider.DatabaseStoreProvider;
import dev.parley.engine.provider.EmbeddedStoreProvider;
import dev.parley.engine.provider.NodeIdentity;
import dev.parley.engine.provider.SharedDatasource;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.engine.provider.StoreOpener;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.postgres.PostgresMigration;
import dev.parley.postgres.PostgresStore;
import dev.parley.postgres.connection.Connections;
import dev.parley.postgres.connection.OwnConnections;
import dev.parley.postgres.script.Schema;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The provider through which the other modules open, migrate and copy a PostgreSQL store. */
public final class PostgresProvider implements DatabaseStoreProvider {

    @Override
    public StoreOpener opener(
            StoreLocation.Url location, boolean twoPhases, @Nullable NodeIdentity node, Executor threads) {
        Connections own = new OwnConnections(location.login(), location.maxConnections(), twoPhases);
        Supplier<PostgresStore> store = PostgresStore.opener(own, new Schema(location.schema()), node, threads);
        return new Opener(own, store, opened -> new StoreOpener.Opened(opened, null));
    }

    @Override
    public StoreOpener opener(
            StoreLocation.Datasource location,
            ApplicationServer server,
            @Nullable NodeIdentity node,
            Executor threads) {
        DatasourceConnections shared = new DatasourceConnections(location.name(), server);
        Supplier<PostgresStore> store = PostgresStore.opener(shared, new Schema(location.schema()), node, threads);
        return new Opener(shared, store, opened -> new StoreOpener.Opened(opened, new Shared(opened, shared)));
    }

    @Override
    public PostgresMigration migration(StoreLocation.Url location) {
        return new PostgresMigration(oneConnection(location), new Schema(location.schema()));
    }

    @Override
    public String migrationSql(StoreLocation.Url location) {
        try (PostgresMigration migration = migration(location)) {
            return migration.sql();
        }
    }

    @Override
    public String ddl(String schema) {
        return new Schema(schema).ddl();
    }

    @Override
    public void copy(EmbeddedStoreProvider.CopySource source, StoreLocation.Url target, Consumer<String> progress) {
        // No engine runs on either store, so nothing changes meanwhile and no thread is needed.
        try (Connections connections = oneConnection(target);
                PostgresStore store = PostgresStore.opener(
                                connections, new Schema(target.schema()), null, Runnable::run)
                        .get()) {
            store.importFrom(
                    source.store(), progress, () -> source.markMovedTo().accept(store.description()));
        }
    }

    private static Connections oneConnection(StoreLocation.Url location) {
        return new OwnConnections(location.login(), 1, false);
    }

    private record Opener(
            Connections connections, Supplier<PostgresStore> store, Function<PostgresStore, StoreOpener.Opened> result)
            implements StoreOpener {
        @Override
        public Opened open() {
            return result.apply(store.get());
        }

        @Override
        public void abandon() {
            connections.close();
        }
    }

    private record Shared(PostgresStore store, DatasourceConnections connections) implements SharedDatasource {
        @Override
        public String name() {
            return connections.name();
        }

        @Override
        public StoreTransaction join(ContainerTransaction transaction) {
            return store.join(new DatasourceTransaction(connections, transaction));
        }

        @Override
        public void requireOwnNodeId() {
            store.requireOwnNodeId();
        }
    }
}
