package dev.parley.postgres.schema;

import dev.parley.engine.store.Alert;
import dev.parley.engine.store.StoreUnreachableException;
import dev.parley.postgres.connection.Database;
import dev.parley.postgres.connection.Sql;
import dev.parley.postgres.script.SendingFunctions;
import java.sql.SQLException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Migrates the store as a node opens it, or keeps trying. Thread-safe.
 *
 * <p>A prepared transaction holds a migration up, and only an open broker can report it to the transaction manager's
 * recovery. So the store opens meanwhile, for recovery alone: to all other work it is as if the database were down.
 */
public final class MigrationWait {

    private static final Logger LOG = LoggerFactory.getLogger(MigrationWait.class);

    private final Database database;
    private final String store;
    private volatile List<MigrationObstacle> obstacles = List.of();

    public MigrationWait(Database database, String store) {
        this.database = database;
        this.store = store;
    }

    /** The first attempt, as the store opens. If the opening is repeated, the same wait is not logged again. */
    public void start(Sql sql) throws SQLException {
        migrator(sql).awaitCrashedNodes();
        // A restored copy cannot open while the migration waits: the engine must disable it at start, which needs a
        // working store.
        if (!attempt(sql) && RestoreDetector.isCopy(sql)) {
            requireDone();
        }
    }

    public boolean isDone() {
        return obstacles.isEmpty();
    }

    /**
     * Refuses work that needs the current format.
     *
     * @throws StoreUnreachableException while the migration waits
     */
    public void requireDone() {
        List<MigrationObstacle> now = obstacles;
        if (!now.isEmpty()) {
            throw new StoreUnreachableException(
                    "Parley cannot use " + store + " yet. " + cause(now), new IllegalStateException(remedy(now)));
        }
    }

    /** As {@link #requireDone}, after another attempt. For one thread. */
    public void retry() {
        if (!isDone() && !database.task(this::attempt)) {
            requireDone();
        }
    }

    public List<Alert> alerts() {
        List<MigrationObstacle> now = obstacles;
        return now.isEmpty()
                ? List.of()
                : List.of(new Alert(Alert.Kind.MIGRATION_WAITING, store, cause(now), remedy(now)));
    }

    private boolean attempt(Sql sql) throws SQLException {
        List<MigrationObstacle> found = migrator(sql).attempt(LOG::info);
        if (found.isEmpty()) {
            sql.checkSettings();
            Sequences.raiseArrivals(sql, store);
            if (RestoreDetector.isCopy(sql)) {
                Sequences.raiseRequestIds(sql);
                sql.execute(SendingFunctions.closing(database.schema()));
            }
            RestoreDetector.refresh(sql);
        } else if (!found.equals(obstacles)) {
            LOG.warn("Parley cannot use {} yet. {} {}", store, cause(found), remedy(found));
        }
        obstacles = found;
        return found.isEmpty();
    }

    private Migrator migrator(Sql sql) {
        return new Migrator(sql, database.schema(), store, true);
    }

    private static String cause(List<MigrationObstacle> obstacles) {
        return "Its migration waits for %s. Nothing is sent or received meanwhile, and nothing is lost."
                .formatted(MigrationObstacle.inWords(obstacles));
    }

    private static String remedy(List<MigrationObstacle> obstacles) {
        return MigrationObstacle.remedies(obstacles) + " The migration then runs by itself.";
    }
}
