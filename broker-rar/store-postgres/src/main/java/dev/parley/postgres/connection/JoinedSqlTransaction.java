package dev.parley.postgres.connection;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The application's transaction. Parley only adds statements to it. */
public record JoinedSqlTransaction(Database database, ApplicationTransaction application) implements SqlTransaction {

    @Override
    public <T extends @Nullable Object> T use(Sql.Work<T> work) throws SQLException {
        return application.<T>use(connection -> work.on(database.sessions().on(connection)));
    }

    @Override
    public boolean isOwn() {
        return false;
    }

    @Override
    public void commit() {
        // The container's one COMMIT follows.
    }

    @Override
    public void rollback() {
        application.setRollbackOnly();
    }

    /**
     * The container does not report a failed rollback. But a healthy pooled connection stays open, so a missing backend
     * means that it was lost.
     */
    @Override
    public boolean wasLost(int backend) {
        return backend != 0
                && database.task(sql -> sql.first(row -> true, "SELECT FROM pg_stat_get_activity(?)", backend))
                        .isEmpty();
    }
}
