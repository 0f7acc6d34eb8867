package dev.parley.postgres;

import dev.parley.BrokerException;
import dev.parley.engine.upgrade.MigrationPlan;
import dev.parley.engine.upgrade.StoreMigration;
import dev.parley.postgres.connection.Connections;
import dev.parley.postgres.connection.Database;
import dev.parley.postgres.connection.Faults;
import dev.parley.postgres.schema.Installer;
import dev.parley.postgres.schema.MigrationObstacle;
import dev.parley.postgres.schema.Migrator;
import dev.parley.postgres.script.Schema;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;

/** Migrates a broker's schema without opening the broker. */
public final class PostgresMigration implements StoreMigration {

    private interface Task<T> {
        T with(Migrator migrator) throws SQLException;
    }

    private final Database database;
    private final String store;

    /** Closing the migration closes the connections. */
    public PostgresMigration(Connections connections, Schema schema) {
        store = PostgresStore.description(connections, schema);
        database = new Database(connections, schema, new Faults(store));
    }

    @Override
    public MigrationPlan plan() {
        return perform(Migrator::plan);
    }

    @Override
    public void run(Consumer<String> progress) {
        List<MigrationObstacle> obstacles = perform(migrator -> {
            migrator.awaitCrashedNodes();
            return migrator.attempt(progress);
        });
        if (!obstacles.isEmpty()) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "Nothing was changed in %s. Its migration waits for %s. %s Give the command again after that."
                            .formatted(
                                    store,
                                    MigrationObstacle.inWords(obstacles),
                                    MigrationObstacle.remedies(obstacles)));
        }
    }

    /** The part of the migration that alters the schema. The broker converts the rows when it next starts. */
    public String sql() {
        return perform(migrator -> migrator.script().forDba());
    }

    @Override
    public void close() {
        database.connections().close();
    }

    private <T> T perform(Task<T> task) {
        try {
            return database.tryTask(sql -> {
                new Installer(sql, database.schema(), store).requireBroker();
                return task.with(new Migrator(sql, database.schema(), store, false));
            });
        } catch (SQLException e) {
            throw database.faults().translateAtStart(e);
        }
    }
}
