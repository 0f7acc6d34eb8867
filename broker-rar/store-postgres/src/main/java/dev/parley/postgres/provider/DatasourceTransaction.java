package dev.parley.postgres.provider;

import dev.parley.BrokerException;
import dev.parley.engine.provider.ContainerTransaction;
import dev.parley.postgres.connection.ApplicationTransaction;
import dev.parley.postgres.connection.Connections;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One JTA transaction, and its connection from the application's datasource. */
record DatasourceTransaction(DatasourceConnections connections, ContainerTransaction transaction)
        implements ApplicationTransaction {

    /** The thread may be in another transaction: a REQUIRES_NEW method can use a dialog of the delivery that called it. */
    @Override
    public <T extends @Nullable Object> T use(Work<T> work) throws SQLException {
        return transaction.<T, SQLException>within(() -> {
            transaction.requireActive();
            try (Connection connection = connect()) {
                // A timeout also puts the connection in auto-commit mode, so that cause is ruled out first.
                if (connection.getAutoCommit()) {
                    transaction.requireActive();
                    throw new BrokerException(
                            BrokerException.CONFIGURATION,
                            "The shared datasource " + connections.name()
                                    + " takes no part in JTA transactions, so messages"
                                    + " could not commit with the application's data. Set jta=true on it.");
                }
                return work.on(connection);
            } catch (SQLException | IllegalStateException e) {
                // A timeout takes the connection away, and each pool reports that with a different exception.
                transaction.requireNotRolledBack(e);
                throw e;
            }
        });
    }

    @Override
    public void setRollbackOnly() {
        transaction.setRollbackOnly();
    }

    private Connection connect() throws SQLException {
        try {
            return connections.forTransaction();
        } catch (SQLException e) {
            transaction.requireActive();
            throw Connections.unavailable(e);
        }
    }
}
