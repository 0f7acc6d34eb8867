package dev.parley.runtime.shared;

import dev.parley.engine.provider.ApplicationServer;
import dev.parley.engine.provider.ContainerTransaction;
import jakarta.transaction.Status;
import jakarta.transaction.SystemException;
import jakarta.transaction.Transaction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One JTA transaction that the broker has joined on the shared datasource. */
record JtaTransaction(ContainerServices container, Transaction transaction) implements ContainerTransaction {

    private static final Logger LOG = LoggerFactory.getLogger(JtaTransaction.class);

    @Override
    public <T extends @Nullable Object, E extends Exception> T within(ApplicationServer.Call<T, E> call) throws E {
        return container.<T, E>within(transaction, call);
    }

    @Override
    public void requireActive() {
        if (status() != Status.STATUS_ACTIVE) {
            throw ContainerServices.inactive(null);
        }
    }

    @Override
    public void requireNotRolledBack(Exception cause) {
        if (status() == Status.STATUS_ROLLING_BACK || status() == Status.STATUS_ROLLEDBACK) {
            throw ContainerServices.inactive(cause);
        }
    }

    @Override
    public void setRollbackOnly() {
        try {
            if (transaction.getStatus() == Status.STATUS_ACTIVE) {
                transaction.setRollbackOnly();
            }
        } catch (SystemException | IllegalStateException e) {
            LOG.debug("The transaction has ended meanwhile, or its flush will refuse the commit.", e);
        }
    }

    private int status() {
        try {
            return transaction.getStatus();
        } catch (SystemException e) {
            throw ContainerServices.failed(e);
        }
    }
}
