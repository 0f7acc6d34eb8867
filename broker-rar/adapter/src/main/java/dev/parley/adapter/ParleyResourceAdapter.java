package dev.parley.adapter;

import dev.parley.BrokerException;
import dev.parley.adapter.broker.SharedBrokers;
import dev.parley.adapter.broker.SubsystemSettings;
import dev.parley.adapter.inbound.AbstractActivationSpec;
import dev.parley.adapter.inbound.ListenerRefusals;
import dev.parley.adapter.inbound.ListenerStart;
import dev.parley.adapter.server.DataDirectory;
import dev.parley.adapter.server.ServerHost;
import dev.parley.adapter.telemetry.ServerTelemetry;
import dev.parley.adapter.wildfly.FailedStart;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.RetryingStart;
import dev.parley.runtime.config.Settings;
import dev.parley.runtime.session.BrokerConnection;
import jakarta.resource.NotSupportedException;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.BootstrapContext;
import jakarta.resource.spi.ResourceAdapter;
import jakarta.resource.spi.ResourceAdapterInternalException;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/** The adapter's life cycle. Its properties are the broker's settings. Thread-safe once started. */
public final class ParleyResourceAdapter extends AdapterProperties implements ResourceAdapter {

    private record Running(SharedBrokers.Share share, TransactionSynchronizationRegistry transactions, long bootEnds) {}

    private record Deployed(MessageEndpointFactory endpoints, ActivationSpec spec) {}

    /** A deployment waits this long after the adapter's start for the store, so that a bad script can still fail it. */
    private static final Duration BOOT = Duration.ofSeconds(20);

    private static final String NOT_RUNNING =
            "Parley's resource adapter is not running. Deploy it, and look the connection factory up again.";

    /** The active listeners. Each one's value is the action that stops it. */
    private final Map<Deployed, RetryingStart<Runnable>> activations = new ConcurrentHashMap<>();

    private volatile @Nullable Running running;

    @Override
    public synchronized void start(BootstrapContext server) throws ResourceAdapterInternalException {
        if (running != null) {
            return;
        }
        try {
            Settings resolved = Settings.resolve(SubsystemSettings.forBroker(settings), defaultStore());
            TransactionSynchronizationRegistry transactions = server.getTransactionSynchronizationRegistry();
            running = new Running(
                    SharedBrokers.share(resolved, server.getWorkManager(), threads -> {
                        ServerHost.check(resolved.location(), server.getWorkManager());
                        return new ServerHost(threads, transactions, ServerTelemetry.tracing());
                    }),
                    transactions,
                    System.nanoTime() + BOOT.toNanos());
        } catch (RuntimeException e) {
            FailedStart.release(server);
            throw new ResourceAdapterInternalException("Parley cannot start. " + e.getMessage(), e);
        }
    }

    @Override
    public synchronized void stop() {
        Running stopping = running;
        if (stopping != null) {
            activations.values().forEach(RetryingStart::close);
            activations.clear();
            running = null;
            stopping.share().close();
        }
    }

    @Override
    public void endpointActivation(MessageEndpointFactory endpoints, ActivationSpec spec) throws ResourceException {
        if (!(spec instanceof AbstractActivationSpec properties)) {
            throw new NotSupportedException("Parley cannot serve a listener that is configured by " + spec + ".");
        }
        try {
            Running now = running();
            Deployed deployed = new Deployed(endpoints, spec);
            if (!activations.containsKey(deployed)) {
                activations.put(
                        deployed,
                        new ListenerStart(
                                        endpoints,
                                        properties,
                                        now.transactions(),
                                        ParleyConnectionFactory::defaultPoolOf)
                                .start(
                                        now.share().broker(),
                                        now.bootEnds(),
                                        now.share().threads()));
            }
        } catch (BrokerException e) {
            ListenerRefusals.raise(endpoints.getEndpointClass(), e);
        }
    }

    @Override
    public void endpointDeactivation(MessageEndpointFactory endpoints, ActivationSpec spec) {
        RetryingStart<Runnable> activation = activations.remove(new Deployed(endpoints, spec));
        if (activation != null) {
            activation.close();
        }
    }

    /** All listeners share one broker, so one resource recovers for them all. */
    @Override
    public XAResource[] getXAResources(ActivationSpec[] specs) throws ResourceException {
        if (specs.length == 0 || running == null) {
            return new XAResource[0];
        }
        return new XAResource[] {connect().xaResource()};
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ParleyResourceAdapter adapter && settings.equals(adapter.settings);
    }

    @Override
    public int hashCode() {
        return settings.hashCode();
    }

    /** The broker. If its store cannot be reached yet, this waits for it. */
    Broker broker() {
        return running().share().broker().await(RetryingStart.DEFAULT_WAIT);
    }

    /** @throws BrokerException if the adapter is not running */
    TransactionSynchronizationRegistry transactions() {
        return running().transactions();
    }

    /**
     * Connects without waiting for the store, since the caller may be the server's only recovery thread.
     *
     * <p>If the adapter is not running, this must load no class. WildFly goes on calling an adapter whose start has
     * failed and whose class loader is closed, and an Error would end the recovery thread.
     */
    BrokerConnection connect() throws ResourceException {
        Running now = running;
        if (now == null) {
            throw new ResourceException(NOT_RUNNING);
        }
        try {
            return now.share().broker().await(Duration.ZERO).connect();
        } catch (BrokerException e) {
            throw new ResourceException(e.getMessage(), e);
        }
    }

    private Running running() {
        Running now = running;
        if (now == null) {
            throw new BrokerException(BrokerException.CLOSED, NOT_RUNNING);
        }
        return now;
    }

    private static @Nullable Path defaultStore() {
        return DataDirectory.find().map(DataDirectory::defaultStore).orElse(null);
    }
}
