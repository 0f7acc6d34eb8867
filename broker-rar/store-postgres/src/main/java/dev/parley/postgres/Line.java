package dev.parley.postgres;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The PostgreSQL transaction that a broker's transaction runs in. For one thread at a time. */
interface Line {

    <T extends @Nullable Object> T use(Sql.Work<T> work) throws SQLException;

    /** Whether Parley ends the transaction. If not, the application's container does. */
    boolean isOwn();

    void commit() throws SQLException;

    /** Never fails, and does nothing once the transaction has ended. */
    void rollback();

    /** After a rollback: whether the connection, served by this backend process if known, had been lost. */
    boolean wasLost(int backend);
}
