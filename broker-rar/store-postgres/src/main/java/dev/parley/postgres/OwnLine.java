package dev.parley.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A transaction of Parley's own, on a connection that it borrows at its first statement. */
final class OwnLine implements Line {

    private static final Logger LOG = LoggerFactory.getLogger(OwnLine.class);

    private final Database database;
    private @Nullable Connection connection;
    private boolean lost;

    OwnLine(Database database) {
        this.database = database;
    }

    @Override
    public <T extends @Nullable Object> T use(Sql.Work<T> work) throws SQLException {
        return database.connections().<T>apart(() -> {
            if (connection == null) {
                connection = Database.connect(database.connections()::forTransaction);
                connection.setAutoCommit(false);
            }
            return work.on(new Sql(connection, database.schema()));
        });
    }

    @Override
    public boolean isOwn() {
        return true;
    }

    @Override
    public void commit() throws SQLException {
        end(true);
    }

    @Override
    public void rollback() {
        try {
            end(false);
        } catch (SQLException e) {
            lost = true;
            database.faults().notice(e);
            LOG.debug("The connection is gone, and its transaction with it.", e);
        }
    }

    @Override
    public boolean wasLost(int backend) {
        return lost;
    }

    private void end(boolean commit) throws SQLException {
        Connection ending = connection;
        connection = null;
        if (ending == null) {
            return;
        }
        database.connections().apart(() -> {
            try (ending) {
                if (commit) {
                    ending.commit();
                } else {
                    ending.rollback();
                }
                ending.setAutoCommit(true);
            }
            return ending;
        });
    }
}
