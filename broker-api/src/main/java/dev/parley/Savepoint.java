package dev.parley;

/** A point in a transaction's conversation statements (SAVE TRANSACTION). It has no effect on the application's SQL. */
public interface Savepoint {

    /**
     * Undoes the statements since this point. Their messages are back in the queue with no failure counted, and their
     * groups stay locked. It can be called again; later savepoints are gone.
     *
     * @throws BrokerException if the transaction is over or is committing, or this savepoint is gone
     */
    void rollback();
}
