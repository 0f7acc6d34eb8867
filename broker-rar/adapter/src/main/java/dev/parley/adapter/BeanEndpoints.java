package dev.parley.adapter;

import dev.parley.BrokerException;
import dev.parley.Delivery;
import dev.parley.DialogListener;
import dev.parley.runtime.activation.ListenerEndpoint;
import dev.parley.runtime.xa.BrokerConnection;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.lang.reflect.Method;

/** Makes the endpoints of one message-driven bean, one for each reader. Thread-safe. */
final class BeanEndpoints implements ListenerEndpoint.Factory {

    static final Method ON_DELIVERY = listenerMethod();

    private final MessageEndpointFactory container;
    private final TransactionSynchronizationRegistry transactions;
    private final boolean transacted;
    private final DeliveryTimeout timeout;

    BeanEndpoints(MessageEndpointFactory container, TransactionSynchronizationRegistry transactions, int timeoutSeconds)
            throws ResourceException {
        this.container = container;
        this.transactions = transactions;
        try {
            transacted = container.isDeliveryTransacted(ON_DELIVERY);
        } catch (NoSuchMethodException e) {
            throw new ResourceException(container.getEndpointClass() + " is not a DialogListener.", e);
        }
        if (!transacted && timeoutSeconds != 0) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "The activation property 'transactionTimeout' is set, but the container starts no transaction for"
                            + " this bean. Remove the property, or make the bean's transaction attribute REQUIRED.");
        }
        timeout = DeliveryTimeout.of(timeoutSeconds);
    }

    @Override
    public ListenerEndpoint create(BrokerConnection connection) {
        try {
            return transacted
                    ? new TransactedEndpoint(
                            container.createEndpoint(
                                    connection.sharesDatasource() ? null : ResourceNames.resourceOf(connection)),
                            transactions,
                            timeout)
                    : new BeanEndpoint(container.createEndpoint(null));
        } catch (jakarta.resource.spi.UnavailableException e) {
            throw new ListenerEndpoint.UnavailableException(e);
        }
    }

    @Override
    public String listenerName() {
        return container.getEndpointClass().getName();
    }

    private static Method listenerMethod() {
        try {
            return DialogListener.class.getMethod("onDelivery", Delivery.class);
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException("Parley's API does not match its adapter.", e);
        }
    }
}
