package dev.parley.adapter.inbound;

import jakarta.resource.ResourceException;
import jakarta.resource.spi.endpoint.MessageEndpoint;
import jakarta.transaction.Status;
import jakarta.transaction.SystemException;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.lang.reflect.Method;
import java.util.function.BooleanSupplier;

/** A message-driven bean whose container starts a JTA transaction for each delivery, and enlists the reader in it. */
final class TransactedEndpoint extends BeanEndpoint {

    private final TransactionSynchronizationRegistry transactions;
    private final DeliveryTimeout timeout;
    private final Method method;
    private final BooleanSupplier outdated;

    TransactedEndpoint(
            MessageEndpoint bean,
            Call call,
            Method method,
            TransactionSynchronizationRegistry transactions,
            DeliveryTimeout timeout,
            BooleanSupplier outdated) {
        super(bean, call);
        this.method = method;
        this.transactions = transactions;
        this.timeout = timeout;
        this.outdated = outdated;
    }

    @Override
    public boolean isOutdated() {
        return outdated.getAsBoolean();
    }

    @Override
    public boolean isTransacted() {
        return true;
    }

    @Override
    public void before() throws ResourceException, NoSuchMethodException, SystemException {
        timeout.set();
        try {
            bean.beforeDelivery(method);
        } catch (ResourceException | RuntimeException e) {
            // If enlisting the resource failed, the container has left its transaction on this pooled thread.
            if (transactions.getTransactionStatus() != Status.STATUS_NO_TRANSACTION) {
                after(true);
            }
            throw e;
        } finally {
            timeout.clear();
        }
    }

    @Override
    public void after(boolean failed) throws ResourceException {
        try {
            // The container does not roll back for an application exception, and the failed delivery must not commit.
            if (failed && transactions.getTransactionStatus() == Status.STATUS_ACTIVE) {
                transactions.setRollbackOnly();
            }
        } finally {
            bean.afterDelivery();
        }
    }
}
