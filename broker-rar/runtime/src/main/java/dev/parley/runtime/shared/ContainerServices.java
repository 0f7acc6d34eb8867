package dev.parley.runtime.shared;

import dev.parley.BrokerException;
import dev.parley.engine.model.FailureText;
import dev.parley.engine.provider.ApplicationServer;
import jakarta.transaction.InvalidTransactionException;
import jakarta.transaction.SystemException;
import jakarta.transaction.Transaction;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.Objects;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** What the shared datasource needs of an application server. */
public record ContainerServices(
        TransactionManager manager,
        TransactionSynchronizationRegistry registry,
        Names names,
        EnlistedResources resources)
        implements ApplicationServer {

    /** The server's global JNDI names. */
    public interface Names {
        Object lookUp(String name) throws NamingException;
    }

    @Override
    public Object lookUp(String name) throws NamingException {
        return names.lookUp(name);
    }

    @Override
    public <T extends @Nullable Object, E extends Exception> T outsideTransaction(Call<T, E> call) throws E {
        return this.<T, E>within(null, call);
    }

    /** Makes the call with the thread in this transaction, or in none if it is null. The thread then gets its own back. */
    <T extends @Nullable Object, E extends Exception> T within(@Nullable Transaction wanted, Call<T, E> call) throws E {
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

    /** The error for work in a JTA transaction that can no longer commit. */
    public static BrokerException inactive(@Nullable Throwable cause) {
        return new BrokerException(
                BrokerException.TRANSACTION_STATE,
                "The thread's JTA transaction has timed out, is marked for rollback or has ended, so Parley cannot work in it. Start a new one.",
                cause);
    }

    public static BrokerException failed(Exception cause) {
        return new BrokerException(
                BrokerException.TRANSACTION_STATE,
                "The transaction manager has failed: " + FailureText.summary(cause),
                cause);
    }

    private void resume(@Nullable Transaction transaction) throws SystemException, InvalidTransactionException {
        if (transaction != null) {
            manager.resume(transaction);
        }
    }
}
