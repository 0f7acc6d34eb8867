package dev.parley.engine.provider;

import org.jspecify.annotations.Nullable;

/** One JTA transaction of the application's, as a store sees it. */
public interface ContainerTransaction {

    /** Makes the call with the thread in this transaction, and then gives the thread its own back. */
    <T extends @Nullable Object, E extends Exception> T within(ApplicationServer.Call<T, E> call) throws E;

    /** Throws a {@link BrokerException} if the transaction has timed out, is marked for rollback or has ended. */
    void requireActive();

    /** Throws a {@link BrokerException} with this cause if the transaction is rolling back or has rolled back. */
    void requireNotRolledBack(Exception cause);

    /** Makes sure that the transaction does not commit. Does nothing once it has ended. */
    void setRollbackOnly();
}
