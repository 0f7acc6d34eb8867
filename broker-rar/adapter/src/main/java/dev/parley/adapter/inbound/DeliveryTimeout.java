package dev.parley.adapter.inbound;

import dev.parley.adapter.server.ServerTransactions;
import jakarta.transaction.SystemException;
import jakarta.transaction.TransactionManager;
import org.jspecify.annotations.Nullable;

/** Sets the timeout of a delivery's transaction. The container takes it from the thread that starts the transaction. */
final class DeliveryTimeout {

    private final @Nullable TransactionManager transactions;
    private final int seconds;

    private DeliveryTimeout(@Nullable TransactionManager transactions, int seconds) {
        this.transactions = transactions;
        this.seconds = seconds;
    }

    /** With 0, the server's default applies, and the transaction manager is left alone. */
    static DeliveryTimeout of(int seconds) {

        return new DeliveryTimeout(
                seconds == 0 ? null : ServerTransactions.manager("The activation property 'transactionTimeout'"),
                seconds);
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
