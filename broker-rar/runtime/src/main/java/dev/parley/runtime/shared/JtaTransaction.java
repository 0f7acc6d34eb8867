package dev.parley.runtime.shared;

import dev.parley.BrokerException;
import dev.parley.postgres.connection.ApplicationTransaction;
import dev.parley.postgres.connection.Connections;
import jakarta.transaction.Status;
import jakarta.transaction.SystemException;
import jakarta.transaction.Transaction;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One JTA transaction, and the way to its connection. */
record JtaTransaction(DatasourceConnections connections, Transaction transaction) implements ApplicationTransaction {

    private static final Logger LOG = LoggerFactory.getLogger(JtaTransaction.class);

    /** The thread may be in a REQUIRES_NEW method, and still use a dialog of the delivery around it. */
    @Override
    public <T extends @Nullable Object> T use(Work<T> work) throws SQLException {
        return connections.container().<T>within(transaction, () -> {
            requireActive();
            try (Connection connection = connect()) {
                // A timeout puts the connection back in auto-commit mode.
                if (connection.getAutoCommit()) {
                    requireActive();
                    throw new BrokerException(
                            BrokerException.CONFIGURATION,
                            "The shared datasource " + connections.name()
                                    + " takes no part in JTA transactions, so messages"
                                    + " could not commit with the application's data. Set jta=true on it.");
                }
                return work.on(connection);
            } catch (SQLException | IllegalStateException e) {
                // A timeout takes the connection away, and each pool has its own words for that.
                if (status() == Status.STATUS_ROLLING_BACK || status() == Status.STATUS_ROLLEDBACK) {
                    throw over(e);
                }
                throw e;
            }
        });
    }

    @Override
    public void doom() {
        try {
            if (transaction.getStatus() == Status.STATUS_ACTIVE) {
                transaction.setRollbackOnly();
            }
        } catch (SystemException | IllegalStateException e) {
            LOG.debug("The transaction has ended meanwhile, or its flush will refuse the commit.", e);
        }
    }

    static BrokerException over(@Nullable Throwable cause) {
        return new BrokerException(
                BrokerException.TRANSACTION_STATE,
                "The thread's JTA transaction has timed out, is marked for rollback or has ended, so Parley cannot work in it. Start a new one.",
                cause);
    }

    private Connection connect() throws SQLException {
        try {
            return connections.forTransaction();
        } catch (SQLException e) {
            requireActive();
            throw Connections.unavailable(e);
        }
    }

    private void requireActive() {
        if (status() != Status.STATUS_ACTIVE) {
            throw over(null);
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
