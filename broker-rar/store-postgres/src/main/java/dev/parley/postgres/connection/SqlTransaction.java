package dev.parley.postgres.connection;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The PostgreSQL transaction that a broker's transaction runs in. For one thread at a time. */
public interface SqlTransaction {

    Database database();

    /** Call before a statement that looks for messages. */
    default void beforeSearch() throws SQLException {}

    <T extends @Nullable Object> T use(Sql.Work<T> work) throws SQLException;

    /** Whether Parley ends the transaction. If not, the application's container does. */
    boolean isOwn();

    void commit() throws SQLException;

    /** Does nothing once the transaction has ended. If it throws, the connection is gone, and the transaction with it. */
    void rollback() throws SQLException;

    /** Whether the connection had been lost. Call after a rollback. {@code backend} is its process, or 0 if unknown. */
    boolean wasLost(int backend);
}
