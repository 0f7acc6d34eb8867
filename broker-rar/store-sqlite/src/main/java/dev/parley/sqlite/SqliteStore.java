package dev.parley.sqlite;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.engine.mailbox.MailboxIndex;
import dev.parley.engine.model.Delivered;
import dev.parley.engine.sql.CatalogProjection;
import dev.parley.engine.store.Alert;
import dev.parley.engine.store.BranchId;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.FailureCount;
import dev.parley.engine.store.OpenWork;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.store.StoredCatalog;
import dev.parley.engine.store.StoredMailboxes;
import dev.parley.engine.store.SweepTask;
import dev.parley.engine.table.Row;
import dev.parley.engine.table.RowChange;
import dev.parley.engine.table.Table;
import dev.parley.engine.table.Tables;
import dev.parley.sqlite.connection.Faults;
import dev.parley.sqlite.connection.FreeSpace;
import dev.parley.sqlite.connection.Sql;
import dev.parley.sqlite.file.DirectoryLock;
import dev.parley.sqlite.file.Disk;
import dev.parley.sqlite.file.FilePermissions;
import dev.parley.sqlite.schema.Migrator;
import dev.parley.sqlite.schema.Rebuild;
import dev.parley.sqlite.schema.Schema;
import dev.parley.sqlite.statement.DeliveryStatements;
import dev.parley.sqlite.statement.Queries;
import dev.parley.sqlite.statement.TableStatements;
import dev.parley.sqlite.statement.Tallies;
import dev.parley.sqlite.statement.TaskQueries;
import dev.parley.sqlite.statement.Write;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A broker's state in one directory, for one process. */
public final class SqliteStore implements Store {

    private static final Logger LOG = LoggerFactory.getLogger(SqliteStore.class);

    private final Path directory;
    private final DirectoryLock directoryLock;
    private final Parts parts;
    private final FreeSpace freeSpace;
    private final UUID brokerId;
    private final List<Alert> alerts;
    private volatile StoredCatalog catalog;
    private volatile StoredMailboxes mailboxes;

    private SqliteStore(Path file, DirectoryLock directoryLock, Sql sql, Consumer<String> progress, LongSupplier nanos)
            throws IOException, SQLException {
        directory = requireNonNull(file.getParent());
        this.directoryLock = directoryLock;
        alerts = FilePermissions.exposure(file).stream().toList();
        Schema.configure(sql);
        new Migrator(sql, description(directory)).run(progress);
        Rebuild.ifNeeded(sql, description(directory), progress);
        brokerId = sql.first(row -> Sql.uuid(row, 1), "SELECT id FROM broker").orElseThrow();
        catalog = sql.first(
                        row -> new StoredCatalog(row.getLong(1), row.getString(2)),
                        "SELECT catalog_version, catalog FROM broker")
                .orElseThrow();
        mailboxes = readMailboxes(sql);
        parts = Parts.over(file, sql);
        freeSpace = new FreeSpace(parts.readers(), parts.writer(), parts.log(), nanos);
        parts.largeBodies().recover(sql, parts.branches().recover(sql));
    }

    /** Opens the store in a directory, creating or migrating it if need be. Prepared branches hold their groups again. */
    public static SqliteStore open(Path directory) {
        return open(directory, LOG::info);
    }

    static SqliteStore open(Path directory, Consumer<String> progress) {
        return open(directory, progress, System::nanoTime);
    }

    static SqliteStore open(Path directory, Consumer<String> progress, LongSupplier nanos) {
        try {
            Path real = Disk.privateDirectory(directory);
            DirectoryLock lock = DirectoryLock.acquire(real);
            try {
                return open(new StoreFiles(real).ready(), lock, progress, nanos);
            } catch (IOException | SQLException | RuntimeException | Error e) {
                lock.close();
                throw e;
            }
        } catch (IOException e) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "The store %s cannot be opened: %s. Set parley.store to a directory that this user can write, on a disk with free space."
                            .formatted(directory, Files.isRegularFile(directory) ? "it is a file" : e),
                    e);
        } catch (SQLException e) {
            throw Faults.notOpened(directory.resolve(Schema.FILE), e);
        }
    }

    /**
     * False only if it is certain that there is no store. For an unreadable directory it is true, so that opening
     * reports the cause.
     */
    public static boolean isIn(Path directory) {
        return new StoreFiles(directory).wereUsed();
    }

    private static SqliteStore open(Path file, DirectoryLock lock, Consumer<String> progress, LongSupplier nanos)
            throws IOException, SQLException {
        Sql sql = new Sql(file);
        try {
            return new SqliteStore(file, lock, sql, progress, nanos);
        } catch (IOException | SQLException | RuntimeException e) {
            sql.close();
            throw e;
        }
    }

    @Override
    public UUID brokerId() {
        return brokerId;
    }

    @Override
    public String description() {
        return description(directory);
    }

    static String description(Path directory) {
        return "SQLite in " + directory;
    }

    @Override
    public List<Alert> alerts() {
        return alerts;
    }

    @Override
    public List<String> commandLineOptions() {
        return List.of("--store", directory.toString());
    }

    @Override
    public StoreTransaction begin() {
        return new SqliteTransaction(parts);
    }

    @Override
    public StoredCatalog catalog() {
        return catalog;
    }

    @Override
    public void refreshCatalog() {
        // Only this process writes the file, so its copy is never behind.
    }

    @Override
    public synchronized boolean replaceCatalog(StoredCatalog next, Supplier<CatalogProjection> projection) {
        if (next.version() != catalog.version() + 1) {
            return false;
        }
        parts.writer()
                .write(sql ->
                        sql.update("UPDATE broker SET catalog_version = ?, catalog = ?", next.version(), next.text()));
        catalog = next;
        return true;
    }

    @Override
    public StoredMailboxes mailboxes() {
        return mailboxes;
    }

    @Override
    public synchronized boolean changeMailboxes(StoredMailboxes from, List<RowChange> changes) {
        if (from.version() != mailboxes.version()) {
            return false;
        }
        parts.writer()
                .write(sql -> Write.runAll(
                        sql, changes.stream().map(TableStatements::writeOf).toList()));
        mailboxes = from.after(changes);
        return true;
    }

    @Override
    public List<BranchId> preparedBranches() {
        return parts.branches().list();
    }

    @Override
    public boolean finishPrepared(BranchId branch, boolean commit) {
        return parts.branches().finish(branch, commit);
    }

    @Override
    public List<FailureCount> recordFailure(List<Delivered> messages, long failedAt, String cause) {
        return parts.writer().write(sql -> DeliveryStatements.recordFailure(sql, messages, failedAt, cause));
    }

    @Override
    public void countDeliveries(List<Delivered> messages) {
        parts.writer().write(sql -> DeliveryStatements.raise(sql, messages));
    }

    @Override
    public List<SweepTask.Item> tasks(SweepTask task, long upTo, SweepTask.@Nullable Item after, int limit) {
        return parts.readers().read(sql -> TaskQueries.page(sql, task, upTo, after, limit));
    }

    @Override
    public Set<Integer> servicesWithMessages() {
        return parts.readers().read(Queries::servicesWithMessages);
    }

    @Override
    public void deleteTallies(Set<Integer> services) {
        parts.writer().write(sql -> Tallies.delete(sql, services));
    }

    @Override
    public StoreViews views() {
        return new SqliteViews(parts.viewReaders());
    }

    @Override
    public OpenWork openWork() {
        return parts.branches();
    }

    @Override
    public boolean isRestored() {
        return parts.readers()
                .read(sql -> sql.first(row -> row.getBoolean(1), "SELECT restored FROM broker")
                        .orElseThrow());
    }

    @Override
    public void clearRestored() {
        parts.writer().write(sql -> sql.update("UPDATE broker SET restored = 0"));
    }

    @Override
    public void backUp(Path file) {
        parts.log().backUp(() -> Backups.make(directory.resolve(Schema.FILE), file));
    }

    @Override
    public void tidy() {
        freeSpace.giveBackSome();
        parts.log().enforce();
    }

    /** Marks the store as moved. It then refuses to open, and says where its broker is. */
    public void movedTo(String place) {
        parts.writer().write(sql -> sql.update("UPDATE broker SET moved_to = ?", place));
    }

    @Override
    public void close() {
        // The writer closes last, as the last connection checkpoints the log into the file.
        parts.readers().close();
        parts.writer().close();
        directoryLock.close();
    }

    private static StoredMailboxes readMailboxes(Sql sql) throws SQLException {
        List<Row> rows = new ArrayList<>();
        for (Table<?> table : Tables.OF_MAILBOXES) {
            rows.addAll(TableStatements.page(sql, table, null, new Budget(Integer.MAX_VALUE, Long.MAX_VALUE)));
        }
        return new StoredMailboxes(0, MailboxIndex.of(rows));
    }
}
