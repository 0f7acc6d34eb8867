package dev.parley.adapter;

import dev.parley.BrokerException;
import dev.parley.runtime.activation.ListenerEndpoint;
import dev.parley.runtime.xa.BrokerConnection;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.lang.reflect.Method;

/** Makes the endpoints of one message-driven bean, one for each reader. Thread-safe. */
final class BeanEndpoints {

    private final Method method;

    private final MessageEndpointFactory container;
    private final TransactionSynchronizationRegistry transactions;
    private final boolean transacted;
    private final DeliveryTimeout timeout;

    BeanEndpoints(MessageEndpointFactory container, TransactionSynchronizationRegistry transactions, ListenerSpec spec)
            throws ResourceException {
        int timeoutSeconds = spec.timeout();
        method = spec.listenerMethod();
        this.container = container;
        this.transactions = transactions;
        try {
            transacted = container.isDeliveryTransacted(method);
        } catch (NoSuchMethodException e) {
            throw new ResourceException(
                    container.getEndpointClass() + " is not a "
                            + method.getDeclaringClass().getSimpleName() + ".",
                    e);
        }
        if (!transacted && timeoutSeconds != 0) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "The activation property 'transactionTimeout' is set, but the container starts no transaction for"
                            + " this bean. Remove the property, or make the bean's transaction attribute REQUIRED.");
        }
        timeout = DeliveryTimeout.of(timeoutSeconds);
    }

    ListenerEndpoint.Factory calling(BeanEndpoint.Call call) {
        return new ListenerEndpoint.Factory() {
            @Override
            public ListenerEndpoint create(BrokerConnection connection) {
                return endpoint(connection, call);
            }

            @Override
            public String listenerName() {
                return container.getEndpointClass().getName();
            }
        };
    }

    private ListenerEndpoint endpoint(BrokerConnection connection, BeanEndpoint.Call call) {
        try {
            return transacted
                    ? new TransactedEndpoint(
                            container.createEndpoint(
                                    connection.sharesDatasource() ? null : ResourceNames.resourceOf(connection)),
                            call,
                            method,
                            transactions,
                            timeout)
                    : new BeanEndpoint(container.createEndpoint(null), call);
        } catch (jakarta.resource.spi.UnavailableException e) {
            throw new ListenerEndpoint.UnavailableException(e);
        }
    }
}
