package dev.parley.runtime.shared;

import dev.parley.BrokerException;
import dev.parley.postgres.connection.Connections;
import jakarta.transaction.InvalidTransactionException;
import jakarta.transaction.SystemException;
import jakarta.transaction.Transaction;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.sql.SQLException;
import java.util.Objects;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** What the shared datasource needs of an application server. */
public record ContainerServices(TransactionManager manager, TransactionSynchronizationRegistry registry, Names names) {

    /** The server's global JNDI names. */
    public interface Names {
        Object lookUp(String name) throws NamingException;
    }

    /** Makes the calls with the thread in this transaction, or in none, and then gives it its own back. */
    <T extends @Nullable Object> T within(@Nullable Transaction wanted, Connections.Call<T> call) throws SQLException {
        try {
            if (Objects.equals(manager.getTransaction(), wanted)) {
                return call.make();
            }
            Transaction own = manager.suspend();
            try {
                resume(wanted);
                return call.make();
            } finally {
                manager.suspend();
                resume(own);
            }
        } catch (SystemException | InvalidTransactionException e) {
            throw failed(e);
        }
    }

    public static BrokerException failed(Exception cause) {
        return new BrokerException(
                BrokerException.TRANSACTION_STATE, "The transaction manager has failed: " + cause, cause);
    }

    private void resume(@Nullable Transaction transaction) throws SystemException, InvalidTransactionException {
        if (transaction != null) {
            manager.resume(transaction);
        }
    }
}
