package dev.parley.postgres.statement;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.sql.CatalogProjection;
import dev.parley.engine.store.StoredCatalog;
import dev.parley.engine.store.StoredMailboxes;
import dev.parley.engine.table.RowChange;
import dev.parley.postgres.connection.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;

/** This node's copy of the catalog and of the mailboxes. Thread-safe. */
public final class CatalogCopy {

    private final AtomicReference<StoredCatalog> latest = new AtomicReference<>(new StoredCatalog(0, ""));
    private final AtomicReference<StoredMailboxes> mailboxes = new AtomicReference<>(StoredMailboxes.NONE);
    private final BooleanSupplier migrated;

    /** The mailboxes have no tables until the store is {@code migrated}. */
    public CatalogCopy(BooleanSupplier migrated) {
        this.migrated = migrated;
    }

    public StoredMailboxes mailboxes() {
        return requireNonNull(mailboxes.get());
    }

    public StoredCatalog get() {
        return requireNonNull(latest.get());
    }

    /** Takes the versions that came back with a lock. Only a new one costs a round trip. */
    public void saw(Sql sql, long catalogVersion, long mailboxVersion) throws SQLException {
        if (catalogVersion > get().version() || mailboxVersion > mailboxes().version()) {
            refresh(sql);
        }
    }

    public StoredCatalog refresh(Sql sql) throws SQLException {
        long mailboxVersion = sql.first(
                        row -> {
                            String text = row.getString(2);
                            if (text != null) {
                                advance(new StoredCatalog(row.getLong(1), text));
                            }
                            return row.getLong(3);
                        },
                        "SELECT catalog_version, CASE WHEN catalog_version > ? THEN catalog END, %s FROM parley.broker"
                                .formatted(migrated.getAsBoolean() ? "mailbox_version" : "0"),
                        get().version())
                .orElse(0L);
        StoredMailboxes known = mailboxes();
        if (mailboxVersion > known.version()) {
            advance(MailboxStatements.read(sql, known, mailboxVersion));
        }
        return get();
    }

    public boolean change(Sql sql, StoredMailboxes from, List<RowChange> changes) throws SQLException {
        boolean changed = MailboxStatements.write(sql, from.version(), changes);
        if (changed) {
            advance(from.after(changes));
        } else {
            refresh(sql);
        }
        return changed;
    }

    public boolean replace(Sql sql, StoredCatalog next, CatalogProjection projection) throws SQLException {
        boolean replaced = sql.atomically(own -> write(own, next, projection));
        refresh(sql);
        return replaced;
    }

    private static boolean write(Sql sql, StoredCatalog next, CatalogProjection projection) throws SQLException {
        boolean replaced = sql.first(
                        row -> true,
                        "UPDATE parley.broker SET catalog_version = ?, catalog = ? WHERE catalog_version = ? RETURNING parley.enforce_settings()",
                        next.version(),
                        next.text(),
                        next.version() - 1)
                .isPresent();
        if (replaced) {
            new ProjectionWriter(sql).write(next.version(), projection);
        }
        return replaced;
    }

    private void advance(StoredCatalog read) {
        latest.accumulateAndGet(read, (old, candidate) -> candidate.version() > old.version() ? candidate : old);
    }

    private void advance(StoredMailboxes read) {
        mailboxes.accumulateAndGet(read, (old, candidate) -> candidate.version() > old.version() ? candidate : old);
    }
}
