package dev.parley.adapter.inbound;

import dev.parley.BrokerException;
import dev.parley.adapter.outbound.ProductMetaData;
import dev.parley.adapter.outbound.ServerPool;
import dev.parley.adapter.server.KnownServer;
import dev.parley.adapter.server.ServerTransactions;
import dev.parley.adapter.wildfly.ResourceNames;
import dev.parley.runtime.activation.ListenerEndpoint;
import dev.parley.runtime.session.BrokerConnection;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/** Makes the endpoints of one message-driven bean. Thread-safe. */
final class BeanEndpoints {

    /** One that the container starts a transaction for; null if it starts none. */
    private final @Nullable Method method;

    private final MessageEndpointFactory container;
    private final TransactionSynchronizationRegistry transactions;

    private final DeliveryTimeout timeout;

    /** Null unless Parley starts the deliveries' transactions itself. */
    private final @Nullable TransactionManager manager;

    /** Open Liberty recovers a resource by the configuration that it came from, so there the reader joins through a pool. */
    private final boolean joinsThroughPool = KnownServer.LIBERTY.isThisServer();

    BeanEndpoints(
            MessageEndpointFactory container,
            TransactionSynchronizationRegistry transactions,
            AbstractActivationSpec spec) {
        int timeoutSeconds = spec.timeout();
        this.container = container;
        this.transactions = transactions;
        method = transactedMethod(spec.listenerMethods(container.getEndpointClass()));
        if (method == null && timeoutSeconds != 0) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "The activation property 'transactionTimeout' is set, but the container starts no transaction for"
                            + " this bean. Remove the property, or make the bean's transaction attribute REQUIRED.");
        }
        timeout = DeliveryTimeout.of(timeoutSeconds);
        manager = method != null && needsOwnTransactions(spec)
                ? ServerTransactions.manager("A listener with container-managed transactions")
                : null;
    }

    /**
     * A container's transaction has room for only one announced call. Open Liberty also rolls it back if there was none,
     * as when the broker has itself dealt with all of a delivery's messages.
     */
    private static boolean needsOwnTransactions(AbstractActivationSpec spec) {
        return KnownServer.LIBERTY.isThisServer() || (spec.callsSeveralMethods() && AnnouncedCalls.areNeeded());
    }

    /** {@code defaultPool} gives the pool of the default connection factory, if that runs on the listener's broker. */
    ListenerEndpoint.Factory calling(BeanEndpoint.Call call, Supplier<Optional<ServerPool>> defaultPool) {
        return new ListenerEndpoint.Factory() {
            @Override
            public BrokerConnection connect(BrokerConnection plain) {
                return manager == null || !joinsThroughPool
                        ? plain
                        : defaultPool.get().orElseThrow(BeanEndpoints::noPool).join(plain, transactions);
            }

            @Override
            public ListenerEndpoint create(BrokerConnection connection) {
                return endpoint(connection, call, () -> defaultPool.get().isPresent());
            }

            @Override
            public String listenerName() {
                return container.getEndpointClass().getName();
            }
        };
    }

    private ListenerEndpoint endpoint(
            BrokerConnection connection, BeanEndpoint.Call call, BooleanSupplier hasDefaultPool) {
        try {
            if (manager != null) {
                return new OwnTransactionEndpoint(
                        container.createEndpoint(null),
                        call,
                        manager,
                        timeout,
                        joinsThroughPool ? null : connection.xaResource());
            }
            return method != null
                    ? transacted(method, connection, call, hasDefaultPool)
                    : new BeanEndpoint(container.createEndpoint(null), call);
        } catch (jakarta.resource.spi.UnavailableException e) {
            throw new ListenerEndpoint.UnavailableException(e);
        }
    }

    private static BrokerException noPool() {
        return new BrokerException(
                BrokerException.CONFIGURATION,
                "In this server the listener joins its transactions through the connection factory "
                        + ServerPool.PLAIN_NAME
                        + ", which is missing or on another store. Define it, on the listener's adapter.");
    }

    /** A delivery is one transaction, and may call several methods. So they must agree. */
    private @Nullable Method transactedMethod(List<Method> methods) {
        List<Method> transacted = methods.stream().filter(this::isTransacted).toList();
        Optional<Method> other = methods.stream()
                .filter(candidate -> !transacted.contains(candidate))
                .findFirst();
        if (!transacted.isEmpty() && other.isPresent()) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "The container starts a transaction for method %s, and none for %s. Give all its handlers the same transaction attribute."
                            .formatted(transacted.get(0).getName(), other.get().getName()));
        }
        return transacted.isEmpty() ? null : transacted.get(0);
    }

    private boolean isTransacted(Method candidate) {
        try {
            return container.isDeliveryTransacted(candidate);
        } catch (NoSuchMethodException e) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    container.getEndpointClass() + " is not a "
                            + candidate.getDeclaringClass().getSimpleName() + ".",
                    e);
        }
    }

    private ListenerEndpoint transacted(
            Method method, BrokerConnection connection, BeanEndpoint.Call call, BooleanSupplier hasDefaultPool)
            throws jakarta.resource.spi.UnavailableException {
        if (connection.sharesDatasource()) {
            return new TransactedEndpoint(
                    container.createEndpoint(null), call, method, transactions, timeout, () -> false);
        }
        // The resource takes the pool's name only if both are on one store. A pool on another store would deny knowing
        // a prepared branch, and recovery would take it for committed. The pool may be deployed later, or redeployed.
        BooleanSupplier takesName = () -> KnownServer.WILDFLY.isThisServer() && hasDefaultPool.getAsBoolean();
        boolean named = takesName.getAsBoolean();
        XAResource resource = named
                ? ResourceNames.named(
                        connection.xaResource(), ServerPool.DEFAULT_NAME, ProductMetaData.NAME, ProductMetaData.VERSION)
                : connection.xaResource();
        return new TransactedEndpoint(
                container.createEndpoint(resource),
                call,
                method,
                transactions,
                timeout,
                () -> takesName.getAsBoolean() != named);
    }
}
