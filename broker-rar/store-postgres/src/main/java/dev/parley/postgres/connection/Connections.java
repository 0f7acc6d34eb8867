package dev.parley.postgres.connection;

import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Where the store gets its connections: pools of its own, or the application's datasource. Thread-safe. */
public interface Connections extends AutoCloseable {

    /** JDBC calls. */
    interface Call<T extends @Nullable Object> {
        T make() throws SQLException;
    }

    /** Names the database and the mode, for logs. Holds no secret. */
    String description();

    /** A connection that a transaction keeps until it ends. */
    Connection forTransaction() throws SQLException;

    /**
     * Call before {@link #forTransaction} for a transaction that starts by looking for messages.
     *
     * @return what to run when that transaction has ended
     */
    default Runnable admitReceiver() throws SQLException {
        return () -> {};
    }

    /** A connection for one short task. It must not depend on any transaction ending first. */
    Connection forTask() throws SQLException;

    /** Makes the calls outside whatever JTA transaction the thread is in. */
    default <T extends @Nullable Object> T apart(Call<T> call) throws SQLException {
        return call.make();
    }

    @Override
    default void close() {}

    /** Finds the driver's reason for a failure to get a connection. A pool's own exception often gives none. */
    static SQLException unavailable(SQLException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLException known && known.getSQLState() != null) {
                return known;
            }
        }
        return new SQLException(failure.getMessage(), "08001", failure);
    }
}
