package dev.parley.adapter.inbound;

import dev.parley.BrokerException;
import dev.parley.adapter.outbound.ServerPool;
import dev.parley.engine.node.Alerts;
import dev.parley.engine.store.Alert;
import dev.parley.engine.store.StoreUnreachableException;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.RetryingStart;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;

/** Starts one bean's listener once the broker is open. A refusal that cannot fail the deployment raises an alert. */
public final class ListenerStart {
    private final Class<?> bean;
    private final AbstractActivationSpec properties;
    private final Function<Broker, Optional<ServerPool>> defaultPool;
    private final Function<Broker, Runnable> starter;
    private final Thread deployer = Thread.currentThread();
    private final boolean canFailDeployment = ListenerRefusals.canFailDeployment();

    /**
     * Make and start it on the deployment's thread.
     *
     * @param defaultPool the pool of the default connection factory, if that runs on a given broker
     */
    public ListenerStart(
            MessageEndpointFactory endpoints,
            AbstractActivationSpec properties,
            TransactionSynchronizationRegistry transactions,
            Function<Broker, Optional<ServerPool>> defaultPool) {
        this.properties = properties;
        this.defaultPool = defaultPool;
        bean = endpoints.getEndpointClass();
        starter = starterFor(endpoints, transactions);
    }

    /**
     * Starts the listener, now or when the broker has opened. The result's value stops the listener, or clears its
     * alert.
     *
     * @param bootEnds until when, by {@link System#nanoTime()}, a deployment may wait for the broker
     * @throws BrokerException if the refusal can fail the deployment, or the broker has failed to open
     */
    public RetryingStart<Runnable> start(RetryingStart<Broker> broker, long bootEnds, Executor threads) {
        // The wait lets a refusal fail the deployment. If it cannot, waiting would only hold up the server's boot.
        long waitUntil = canFailDeployment ? bootEnds : System.nanoTime();
        return new RetryingStart<>(
                        () -> startOn(broker.await(Duration.ofNanos(waitUntil - System.nanoTime()))), Runnable::run)
                .start(threads);
    }

    private Function<Broker, Runnable> starterFor(
            MessageEndpointFactory endpoints, TransactionSynchronizationRegistry transactions) {
        try {
            AbstractActivationSpec.Starter checked = properties.starter(bean);
            BeanEndpoints listeners = new BeanEndpoints(endpoints, transactions, properties);
            return broker -> {
                broker.definitions().applyOnce(bean.getClassLoader());
                return checked.start(broker, call -> listeners.calling(call, () -> defaultPool.apply(broker)));
            };
        } catch (BrokerException e) {
            if (canFailDeployment) {
                throw e;
            }
            // The error is logged now, since its alert needs the broker, which may not open for a long time.
            ListenerRefusals.log(bean, e);
            return broker -> alert(broker, e);
        }
    }

    private Runnable startOn(Broker broker) {
        try {
            return starter.apply(broker);
        } catch (BrokerException e) {
            if (e instanceof StoreUnreachableException
                    || (canFailDeployment && Thread.currentThread().equals(deployer))) {
                throw e;
            }
            ListenerRefusals.log(bean, e);
            return alert(broker, e);
        }
    }

    private Runnable alert(Broker broker, BrokerException refusal) {
        // The class alone does not identify a bean: several beans can have it, in one deployment or in several.
        String object = "listener %s in %s, with %s"
                .formatted(bean.getName(), bean.getClassLoader().getName(), properties);
        Alerts alerts = broker.alerts();
        alerts.raise(new Alert(
                Alert.Kind.LISTENER_REFUSED,
                object,
                ListenerRefusals.describe(bean, refusal),
                "Correct the cause, and deploy the application again."));
        return () -> alerts.clear(Alert.Kind.LISTENER_REFUSED, object);
    }
}
