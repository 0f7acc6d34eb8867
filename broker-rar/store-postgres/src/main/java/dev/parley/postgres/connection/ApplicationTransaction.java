package dev.parley.postgres.connection;

import dev.parley.BrokerException;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A JTA transaction of the application's, in which the broker works on the application's own connection. */
public interface ApplicationTransaction {

    /** Work on the transaction's connection. */
    interface Work<T extends @Nullable Object> {
        T on(Connection connection) throws SQLException;
    }

    /**
     * Runs work on the transaction's connection. Throws a {@link BrokerException} if the transaction is no longer
     * active.
     */
    <T extends @Nullable Object> T use(Work<T> work) throws SQLException;

    /** Makes sure that the transaction does not commit. Does nothing once it has ended. */
    void setRollbackOnly();
}
