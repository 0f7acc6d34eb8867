package dev.parley.postgres.connection;

import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A transaction of Parley's own, on a connection that it borrows at its first statement. */
public final class OwnSqlTransaction implements SqlTransaction {

    private final Database database;
    private @Nullable Connection connection;
    private @Nullable Sql sql;
    private @Nullable Runnable leaveQuota;
    private boolean lost;

    public OwnSqlTransaction(Database database) {
        this.database = database;
    }

    @Override
    public Database database() {
        return database;
    }

    @Override
    public void beforeSearch() throws SQLException {
        if (connection == null && leaveQuota == null) {
            leaveQuota = database.connections().admitReceiver();
        }
    }

    @Override
    public <T extends @Nullable Object> T use(Sql.Work<T> work) throws SQLException {
        return database.connections().<T>apart(() -> {
            if (connection == null) {
                connection = Database.connect(database.connections()::forTransaction);
            }
            if (sql == null) {
                sql = database.sessions().on(connection);
                sql.begin();
            }
            return work.on(sql);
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
    public void rollback() throws SQLException {
        try {
            end(false);
        } catch (SQLException e) {
            lost = true;
            throw e;
        }
    }

    @Override
    public boolean wasLost(int backend) {
        return lost;
    }

    private void end(boolean commit) throws SQLException {
        try {
            giveBack(commit);
        } finally {
            if (leaveQuota != null) {
                leaveQuota.run();
                leaveQuota = null;
            }
        }
    }

    private void giveBack(boolean commit) throws SQLException {
        Connection ending = connection;
        connection = null;
        sql = null;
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
