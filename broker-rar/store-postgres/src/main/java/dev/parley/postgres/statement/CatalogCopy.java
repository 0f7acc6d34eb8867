package dev.parley.postgres.statement;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.store.StoredCatalog;
import dev.parley.postgres.connection.Sql;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicReference;

/** This node's copy of the catalog row. Thread-safe. */
public final class CatalogCopy {

    private final AtomicReference<StoredCatalog> latest = new AtomicReference<>(new StoredCatalog(0, ""));

    public StoredCatalog get() {
        return requireNonNull(latest.get());
    }

    /** A version that came back with a lock. Only a new one costs a round trip. */
    public void saw(Sql sql, long version) throws SQLException {
        if (version > get().version()) {
            refresh(sql);
        }
    }

    public StoredCatalog refresh(Sql sql) throws SQLException {
        sql.first(
                        row -> new StoredCatalog(row.getLong(1), row.getString(2)),
                        "SELECT catalog_version, catalog FROM parley.broker WHERE catalog_version > ?",
                        get().version())
                .ifPresent(this::advance);
        return get();
    }

    public boolean replace(Sql sql, StoredCatalog next) throws SQLException {
        boolean replaced = sql.first(
                        row -> true,
                        "UPDATE parley.broker SET catalog_version = ?, catalog = ? WHERE catalog_version = ? RETURNING parley.enforce_settings()",
                        next.version(),
                        next.text(),
                        next.version() - 1)
                .isPresent();
        refresh(sql);
        return replaced;
    }

    private void advance(StoredCatalog read) {
        latest.accumulateAndGet(read, (old, candidate) -> candidate.version() > old.version() ? candidate : old);
    }
}
