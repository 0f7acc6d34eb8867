package dev.parley.postgres;

import dev.parley.BrokerException;
import dev.parley.engine.model.Delivered;
import dev.parley.engine.provider.NodeIdentity;
import dev.parley.engine.sql.CatalogProjection;
import dev.parley.engine.sql.RequestStore;
import dev.parley.engine.store.Alert;
import dev.parley.engine.store.BranchId;
import dev.parley.engine.store.FailureCount;
import dev.parley.engine.store.ForcedOutcomes;
import dev.parley.engine.store.OpenWork;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreTime;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.store.StoredCatalog;
import dev.parley.engine.store.StoredMailboxes;
import dev.parley.engine.store.SweepTask;
import dev.parley.engine.table.RowChange;
import dev.parley.postgres.cluster.AnnouncementListener;
import dev.parley.postgres.cluster.Announcer;
import dev.parley.postgres.cluster.Membership;
import dev.parley.postgres.cluster.NotificationChannel;
import dev.parley.postgres.connection.ApplicationTransaction;
import dev.parley.postgres.connection.Connections;
import dev.parley.postgres.connection.Database;
import dev.parley.postgres.connection.Faults;
import dev.parley.postgres.connection.JoinedSqlTransaction;
import dev.parley.postgres.connection.OwnConnections;
import dev.parley.postgres.connection.OwnSqlTransaction;
import dev.parley.postgres.connection.Sql;
import dev.parley.postgres.request.PostgresRequests;
import dev.parley.postgres.schema.Installer;
import dev.parley.postgres.schema.MigrationWait;
import dev.parley.postgres.schema.RestoreDetector;
import dev.parley.postgres.schema.Sequences;
import dev.parley.postgres.script.Schema;
import dev.parley.postgres.script.Scripts;
import dev.parley.postgres.statement.CatalogCopy;
import dev.parley.postgres.statement.DeliveryStatements;
import dev.parley.postgres.statement.Rows;
import dev.parley.postgres.statement.Tallies;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A broker's state in a PostgreSQL schema, which any number of nodes can share. */
public final class PostgresStore implements Store {

    private final Database database;
    private final UUID brokerId;
    private final long firstTransaction;
    private final List<String> commandLineOptions;
    private final Membership membership;
    private final MigrationWait migration;
    private final PostgresTransaction.Shared shared;
    private final Maintenance maintenance;
    private final PostgresRequests requests;
    private final NotificationChannel channel;
    private final Executor threads;
    private final Announcer announcer;
    private volatile @Nullable AnnouncementListener announcementListener;

    private PostgresStore(
            Database database, MigrationWait migration, Sql sql, @Nullable NodeIdentity node, Executor threads)
            throws SQLException {
        this.migration = migration;
        this.database = database;
        this.threads = threads;

        brokerId = new Installer(sql, database.schema(), description())
                .install(database.connections() instanceof OwnConnections own && own.needsTwoPhases());
        commandLineOptions = sql.login().commandLineOptions(database.schema().name());
        database.safety().inspect(sql);
        firstTransaction =
                sql.first(row -> row.getLong(1), "SELECT txid_current()").orElseThrow();
        CatalogCopy catalog = new CatalogCopy(migration::isDone);
        Sequences.raiseNodeNumbers(sql);
        membership = new Membership(database, sql, node, prepares());
        try {
            migration.start(sql);
            catalog.refresh(sql);
        } catch (SQLException | RuntimeException e) {
            membership.leave();
            throw e;
        }
        Tallies tallies = new Tallies(database);
        shared = new PostgresTransaction.Shared(
                database.faults(),
                catalog,
                new ClaimHints(),
                tallies,
                new SettledArrivals(database.faults().contact()),
                new PreparedBranches(database, brokerId, membership));
        maintenance = new Maintenance(database, openWork(), tallies, shared.arrivals());
        requests = new PostgresRequests(database, migration::requireDone);
        channel = NotificationChannel.of(brokerId);
        announcer = new Announcer(database, channel, threads);
    }

    /**
     * Returns a way to open the store, which can be tried again for as long as it throws {@link
     * StoreUnreachableException}. The store then owns the connections; until then the caller does.
     */
    public static Supplier<PostgresStore> opener(
            Connections connections, Schema schema, @Nullable NodeIdentity node, Executor threads) {
        Database database = new Database(connections, schema, new Faults(description(connections, schema)));
        MigrationWait migration = new MigrationWait(database, description(connections, schema));
        return () -> {
            try {
                return database.tryTask(sql -> new PostgresStore(database, migration, sql, node, threads));
            } catch (SQLException e) {
                throw database.faults().translateAtStart(e);
            }
        };
    }

    @Override
    public UUID brokerId() {
        return brokerId;
    }

    @Override
    public String description() {
        return description(database.connections(), database.schema());
    }

    @Override
    public List<String> commandLineOptions() {
        return commandLineOptions;
    }

    @Override
    public StoreTransaction begin() {
        migration.requireDone();
        return new PostgresTransaction(shared, new OwnSqlTransaction(database));
    }

    /**
     * Works in the application's transaction. The result's {@code commit} writes without committing, and can be called
     * again.
     */
    public StoreTransaction join(ApplicationTransaction application) {
        migration.requireDone();
        return new PostgresTransaction(shared, new JoinedSqlTransaction(database, application));
    }

    /** Refuses a two-phase commit on the shared datasource while another server has this one's transaction node id. */
    public void requireOwnNodeId() {
        membership.requireUniqueId();
    }

    @Override
    public StoredCatalog catalog() {
        return shared.catalog().get();
    }

    @Override
    public void refreshCatalog() {
        database.task(shared.catalog()::refresh);
    }

    @Override
    public boolean replaceCatalog(StoredCatalog next, Supplier<CatalogProjection> projection) {
        migration.requireDone();
        return database.task(sql -> {
            try {
                return shared.catalog().replace(sql, next, projection.get());
            } catch (SQLException e) {
                throw database.faults().translateCommit(e);
            }
        });
    }

    @Override
    public Optional<RequestStore> requests() {
        return Optional.of(requests);
    }

    @Override
    public StoredMailboxes mailboxes() {
        return shared.catalog().mailboxes();
    }

    @Override
    public boolean changeMailboxes(StoredMailboxes from, List<RowChange> changes) {
        migration.requireDone();
        return database.task(sql -> {
            try {
                return shared.catalog().change(sql, from, changes);
            } catch (SQLException e) {
                throw database.faults().translateCommit(e);
            }
        });
    }

    @Override
    public List<BranchId> preparedBranches() {
        return prepares() ? shared.branches().list() : List.of();
    }

    @Override
    public boolean finishPrepared(BranchId branch, boolean commit) {
        return shared.branches().finish(branch, commit);
    }

    @Override
    public List<FailureCount> recordFailure(List<Delivered> messages, long failedAt, String cause) {
        migration.requireDone();
        return database.task(DeliveryStatements.recordFailure(messages, failedAt, cause));
    }

    @Override
    public void countDeliveries(List<Delivered> messages) {
        migration.requireDone();
        database.task(DeliveryStatements.raise(messages));
    }

    @Override
    public boolean isOldMark(long mark) {
        return mark < firstTransaction;
    }

    @Override
    public List<SweepTask.Item> tasks(SweepTask task, long upTo, SweepTask.@Nullable Item after, int limit) {
        migration.requireDone();
        SweepTask.Item from = after != null ? after : new SweepTask.Item(Long.MIN_VALUE, new UUID(0, 0));
        return database.task(sql -> sql.list(
                row -> new SweepTask.Item(row.getLong("key"), Rows.uuid(row, "dialog")),
                "SELECT * FROM parley.tasks(?, ?, ?, ?, ?)",
                task.name(),
                upTo,
                from.key(),
                from.handle(),
                limit));
    }

    @Override
    public Set<Integer> servicesWithMessages() {
        migration.requireDone();
        return database.task(
                sql -> Set.copyOf(sql.list(row -> row.getInt(1), "SELECT * FROM parley.services_with_messages()")));
    }

    @Override
    public void deleteTallies(Set<Integer> services) {
        database.task(sql -> Tallies.delete(sql, services));
    }

    @Override
    public StoreViews views() {
        migration.requireDone();
        return new PostgresViews(database);
    }

    @Override
    public Optional<ForcedOutcomes> forcedOutcomesDuringMigration() {
        return migration.isDone() ? Optional.empty() : Optional.of(new ForcedOutcomesDuringMigration(database));
    }

    @Override
    public List<Alert> alerts() {
        return Stream.concat(migration.alerts().stream(), database.safety().alerts().stream())
                .toList();
    }

    @Override
    public OpenWork openWork() {
        return new PostgresOpenWork(database, shared.branches());
    }

    @Override
    public int largestBody() {
        return Scripts.LARGEST_BODY;
    }

    @Override
    public Optional<StoreTime> time() {
        migration.requireDone();
        return database.task(sql -> sql.first(
                row -> new StoreTime(row.getLong(1), row.getLong(2)),
                "SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint,"
                        + " (extract(epoch FROM pg_postmaster_start_time()) * 1000)::bigint"));
    }

    @Override
    public boolean servesSeveralNodes() {
        return true;
    }

    @Override
    public boolean isRestored() {
        return database.task(RestoreDetector::isCopy);
    }

    @Override
    public void clearRestored() {
        database.task(RestoreDetector::recordLocation);
    }

    @Override
    public void backUp(Path file) {
        throw new BrokerException(
                BrokerException.CONFIGURATION,
                "The broker is in %s, and is backed up with that database. Use pg_dump or pg_basebackup."
                        .formatted(description()));
    }

    /**
     * Copies a stopped store into this one, in one transaction. This store must then be closed.
     *
     * @param beforeCommit runs last; if it throws, nothing is copied
     */
    public void importFrom(Store source, Consumer<String> progress, Runnable beforeCommit) {
        migration.requireDone();
        database.task(task -> task.atomically(sql -> {
            sql.checkSettings();
            StoreImport storeImport = new StoreImport(sql, source.views(), progress);
            Optional<String> obstacle = storeImport.obstacle();
            if (obstacle.isPresent()) {
                throw new BrokerException(
                        BrokerException.CONFIGURATION,
                        "Nothing was copied to %s: %s.".formatted(description(), obstacle.get()));
            }
            storeImport.copy(source.brokerId(), source.catalog());
            if (source.isRestored()) {
                sql.run("DELETE FROM parley.home");
            }
            beforeCommit.run();
            return true;
        }));
    }

    @Override
    public void tidy() {
        membership.beat();
        shared.branches().rollBackUnanswered();
        shared.hints().forgetUnused(mailboxes().index());
        migration.retry();
        maintenance.run();
    }

    @Override
    public void announce(Set<Integer> services) {
        if (!membership.isAlone()) {
            announcer.announce(services);
        }
    }

    @Override
    public void watch(IntConsumer arrivals) {
        AnnouncementListener started = new AnnouncementListener(database, channel, arrivals);
        announcementListener = started;
        threads.execute(started);
    }

    @Override
    public boolean hearsOfArrivals() {
        AnnouncementListener started = announcementListener;
        return started != null && started.isListening();
    }

    @Override
    public void close() {
        AnnouncementListener started = announcementListener;
        if (started != null) {
            started.stop();
        }
        if (!database.faults().isDown()) {
            membership.leave();
        }
        database.connections().close();
    }

    private boolean prepares() {
        return database.connections() instanceof OwnConnections;
    }

    static String description(Connections connections, Schema schema) {
        return connections.description() + ", in schema " + schema.name();
    }
}
