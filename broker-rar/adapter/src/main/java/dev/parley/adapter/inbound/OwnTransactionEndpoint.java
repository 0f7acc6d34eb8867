package dev.parley.adapter.inbound;

import jakarta.resource.spi.endpoint.MessageEndpoint;
import jakarta.transaction.RollbackException;
import jakarta.transaction.Status;
import jakarta.transaction.SystemException;
import jakarta.transaction.TransactionManager;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/**
 * A message-driven bean for whose deliveries Parley starts the JTA transaction. The container runs each call of the bean
 * in that transaction.
 */
final class OwnTransactionEndpoint extends BeanEndpoint {

    private final TransactionManager manager;
    private final DeliveryTimeout timeout;

    /** Null if the reader joins through a pool. */
    private final @Nullable XAResource resource;

    OwnTransactionEndpoint(
            MessageEndpoint bean,
            Call call,
            TransactionManager manager,
            DeliveryTimeout timeout,
            @Nullable XAResource resource) {
        super(bean, call);
        this.manager = manager;
        this.timeout = timeout;
        this.resource = resource;
    }

    @Override
    public boolean isTransacted() {
        return true;
    }

    @Override
    public void before() throws Exception {
        timeout.set();
        try {
            manager.begin();
        } finally {
            timeout.clear();
        }
        try {
            if (resource != null) {
                manager.getTransaction().enlistResource(resource);
            }
        } catch (RollbackException | SystemException | RuntimeException e) {
            // The transaction must not stay on this pooled thread.
            manager.rollback();
            throw e;
        }
    }

    @Override
    public void after(boolean failed) throws Exception {
        if (!failed && manager.getStatus() == Status.STATUS_ACTIVE) {
            manager.commit();
        } else {
            manager.rollback();
        }
    }
}
