package dev.parley.adapter.outbound;

import dev.parley.BrokerException;
import dev.parley.engine.poison.RollbackCause;
import dev.parley.runtime.session.BrokerConnection;
import jakarta.resource.spi.LocalTransaction;
import jakarta.resource.spi.LocalTransactionException;

/** Lets a pool with LocalTransaction support begin and end the broker's transaction along with a JTA transaction. */
public record ContainerLocalTransaction(BrokerConnection connection) implements LocalTransaction {

    @Override
    public void begin() throws LocalTransactionException {
        translate(connection::begin);
    }

    @Override
    public void commit() throws LocalTransactionException {
        translate(connection::commit);
    }

    @Override
    public void rollback() throws LocalTransactionException {
        // A commit that failed has rolled back already.
        if (connection.transaction() != null) {
            translate(() -> connection.rollback(RollbackCause.of("The server rolled the transaction back.")));
        }
    }

    private static void translate(Runnable step) throws LocalTransactionException {
        try {
            step.run();
        } catch (BrokerException e) {
            throw new LocalTransactionException(e.getMessage(), e);
        }
    }
}
