package dev.parley.engine.provider;

import dev.parley.engine.upgrade.StoreMigration;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The store that keeps a broker in a schema of a database server. */
public interface DatabaseStoreProvider {

    /**
     * Works over the store's own connections.
     *
     * @param twoPhases false if no transaction manager will prepare, so that the database need not allow it
     */
    StoreOpener opener(StoreLocation.Url location, boolean twoPhases, @Nullable NodeIdentity node, Executor threads);

    /** Works over the application's datasource, so each store that it opens has a {@link SharedDatasource}. */
    StoreOpener opener(
            StoreLocation.Datasource location, ApplicationServer server, @Nullable NodeIdentity node, Executor threads);

    StoreMigration migration(StoreLocation.Url location);

    /** The part of the migration that alters the schema, for a DBA to run. Changes nothing. */
    String migrationSql(StoreLocation.Url location);

    /** The SQL that creates a new broker's schema, for a DBA to run. Connects to nothing. */
    String ddl(String schema);

    /** Copies a stopped broker into an empty schema, in one transaction, and marks the source as moved before the commit. */
    void copy(EmbeddedStoreProvider.CopySource source, StoreLocation.Url target, Consumer<String> progress);
}
