package dev.parley.adapter;

import dev.parley.BrokerException;
import jakarta.transaction.SystemException;
import jakarta.transaction.TransactionManager;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** The timeout of a delivery's transaction, which the container takes from the thread that starts it. */
final class DeliveryTimeout {

    private static final String JNDI_NAME = "java:/TransactionManager";

    private final @Nullable TransactionManager transactions;
    private final int seconds;

    private DeliveryTimeout(@Nullable TransactionManager transactions, int seconds) {
        this.transactions = transactions;
        this.seconds = seconds;
    }

    /** With 0, the server's default applies, and the transaction manager is left alone. */
    @SuppressWarnings("BanJNDI") // A fixed name, local to the server.
    static DeliveryTimeout of(int seconds) {
        try {
            return new DeliveryTimeout(seconds == 0 ? null : InitialContext.doLookup(JNDI_NAME), seconds);
        } catch (NamingException e) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "The activation property 'transactionTimeout' needs " + JNDI_NAME + ", which this server lacks."
                            + " Remove the property.",
                    e);
        }
    }

    void set() throws SystemException {
        apply(seconds);
    }

    /** Transactions that the bean or the thread's next task starts must get the default again. */
    void clear() throws SystemException {
        apply(0);
    }

    private void apply(int value) throws SystemException {
        if (transactions != null) {
            transactions.setTransactionTimeout(value);
        }
    }
}
