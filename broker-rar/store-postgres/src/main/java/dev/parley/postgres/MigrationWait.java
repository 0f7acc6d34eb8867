package dev.parley.postgres;

import dev.parley.engine.store.Alert;
import dev.parley.engine.store.StoreUnreachableException;
import dev.parley.engine.upgrade.MigrationPlan;
import java.sql.SQLException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Migrates the store as a node opens it, or keeps trying. Thread-safe.
 *
 * <p>A prepared transaction holds a migration up, and only an open broker can tell its transaction manager of it. So the
 * store opens meanwhile, for recovery alone: to all other work it is as if the database were down.
 */
final class MigrationWait {

    private static final Logger LOG = LoggerFactory.getLogger(MigrationWait.class);
    private static final String REMEDY = "Stop the servers of the older release. Start each server that has a prepared"
            + " transaction with this release, so that its transaction manager finishes it. The migration then runs by"
            + " itself.";

    private final Database database;
    private final String store;
    private volatile List<String> obstacles = List.of();

    MigrationWait(Database database, String store) {
        this.database = database;
        this.store = store;
    }

    /** The first attempt of an opening. Repeated openings log the same wait once. */
    void start(Sql sql) throws SQLException {
        migrator(sql).awaitCrashedNodes();
        // The engine disables a restored copy as it starts, which takes a store that works.
        if (!attempt(sql) && Home.isElsewhere(sql)) {
            requireDone();
        }
    }

    boolean isDone() {
        return obstacles.isEmpty();
    }

    /** @throws StoreUnreachableException while the migration waits */
    void requireDone() {
        List<String> now = obstacles;
        if (!now.isEmpty()) {
            throw new StoreUnreachableException(
                    "Parley cannot use " + store + " yet. " + cause(now), new IllegalStateException(REMEDY));
        }
    }

    /** As {@link #requireDone}, after another attempt. For one thread. */
    void retry() {
        if (!isDone() && !database.task(this::attempt)) {
            requireDone();
        }
    }

    List<Alert> alerts() {
        List<String> now = obstacles;
        return now.isEmpty() ? List.of() : List.of(new Alert(Alert.Kind.MIGRATION_WAITING, store, cause(now), REMEDY));
    }

    private boolean attempt(Sql sql) throws SQLException {
        List<String> found = migrator(sql).attempt(LOG::info);
        if (found.isEmpty()) {
            sql.checkSettings();
            Sequences.raiseArrivals(sql);
            Home.refresh(sql);
        } else if (!found.equals(obstacles)) {
            LOG.warn("Parley cannot use {} yet. {} {}", store, cause(found), REMEDY);
        }
        obstacles = found;
        return found.isEmpty();
    }

    private Migrator migrator(Sql sql) {
        return new Migrator(sql, database.schema(), store, true);
    }

    private static String cause(List<String> obstacles) {
        return "Its migration waits for %s. Nothing is sent or received meanwhile, and nothing is lost."
                .formatted(MigrationPlan.inWords(obstacles));
    }
}
