package dev.parley.adapter.inbound;

import jakarta.resource.spi.endpoint.MessageEndpoint;
import jakarta.transaction.Status;
import jakarta.transaction.TransactionManager;

/**
 * A message-driven bean for whose deliveries Parley starts the JTA transaction. The container runs each call of the bean
 * in that transaction, and the reader joins it through a pool, so that the server can recover it.
 */
final class OwnTransactionEndpoint extends BeanEndpoint {

    private final TransactionManager manager;
    private final DeliveryTimeout timeout;

    OwnTransactionEndpoint(MessageEndpoint bean, Call call, TransactionManager manager, DeliveryTimeout timeout) {
        super(bean, call);
        this.manager = manager;
        this.timeout = timeout;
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
