package dev.parley.adapter;

import dev.parley.BrokerException;
import dev.parley.runtime.activation.Activation;
import dev.parley.runtime.activation.ActivationOptions;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.Settings;
import dev.parley.runtime.xa.BrokerConnection;
import jakarta.resource.NotSupportedException;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.BootstrapContext;
import jakarta.resource.spi.ResourceAdapter;
import jakarta.resource.spi.ResourceAdapterInternalException;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/** The adapter's life cycle. Its properties are the broker's settings. Thread-safe once started. */
public final class ParleyResourceAdapter implements ResourceAdapter {

    private record Running(SharedBrokers.Share share, TransactionSynchronizationRegistry transactions) {}

    private record Deployed(MessageEndpointFactory endpoints, ActivationSpec spec) {}

    private final Map<String, String> settings = new ConcurrentHashMap<>();
    private final Map<Deployed, Activation> activations = new ConcurrentHashMap<>();
    private volatile @Nullable Running running;

    public @Nullable String getStore() {
        return settings.get("store");
    }

    public void setStore(@Nullable String directory) {
        set("store", directory);
    }

    public @Nullable String getLockTimeout() {
        return settings.get("lockTimeout");
    }

    public void setLockTimeout(@Nullable String milliseconds) {
        set("lockTimeout", milliseconds);
    }

    public @Nullable String getMaxBodySize() {
        return settings.get("maxBodySize");
    }

    public void setMaxBodySize(@Nullable String bytes) {
        set("maxBodySize", bytes);
    }

    @Override
    public synchronized void start(BootstrapContext server) throws ResourceAdapterInternalException {
        if (running != null) {
            return;
        }
        try {
            Settings resolved = Settings.resolve(settings, defaultStore());
            running = new Running(
                    SharedBrokers.share(resolved, server.getWorkManager()),
                    server.getTransactionSynchronizationRegistry());
        } catch (RuntimeException e) {
            throw new ResourceAdapterInternalException("Parley cannot start. " + e.getMessage(), e);
        }
    }

    @Override
    public synchronized void stop() {
        Running stopping = running;
        if (stopping != null) {
            activations.values().forEach(Activation::close);
            activations.clear();
            running = null;
            stopping.share().close();
        }
    }

    @Override
    public void endpointActivation(MessageEndpointFactory endpoints, ActivationSpec spec) throws ResourceException {
        if (!(spec instanceof DialogActivationSpec properties)) {
            throw new NotSupportedException("Parley cannot serve a listener that is configured by " + spec + ".");
        }
        Class<?> bean = endpoints.getEndpointClass();
        try {
            Running now = running();
            ActivationOptions options = properties.options();
            BeanEndpoints listeners = new BeanEndpoints(endpoints, now.transactions(), properties.timeout());
            Broker broker = now.share().broker();
            broker.definitions().applyOnce(bean.getClassLoader());
            activations.computeIfAbsent(new Deployed(endpoints, spec), unused -> broker.activate(options, listeners));
        } catch (BrokerException e) {
            ListenerRefusals.raise(
                    new NotSupportedException("Parley cannot serve " + bean.getName() + ". " + e.getMessage(), e));
        }
    }

    @Override
    public void endpointDeactivation(MessageEndpointFactory endpoints, ActivationSpec spec) {
        Activation activation = activations.remove(new Deployed(endpoints, spec));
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
        return new XAResource[] {ResourceNames.resourceOf(connect())};
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ParleyResourceAdapter adapter && settings.equals(adapter.settings);
    }

    @Override
    public int hashCode() {
        return settings.hashCode();
    }

    /** @throws BrokerException if the adapter is not running */
    Broker broker() {
        return running().share().broker();
    }

    /** @throws BrokerException if the adapter is not running */
    TransactionSynchronizationRegistry transactions() {
        return running().transactions();
    }

    BrokerConnection connect() throws ResourceException {
        try {
            return broker().connect();
        } catch (BrokerException e) {
            throw new ResourceException(e.getMessage(), e);
        }
    }

    private Running running() {
        Running now = running;
        if (now == null) {
            throw new BrokerException(
                    BrokerException.CLOSED,
                    "Parley's resource adapter is not running. Deploy it, and look the connection factory up again.");
        }
        return now;
    }

    private void set(String name, @Nullable String value) {
        settings.compute(name, (unused, old) -> value);
    }

    private static @Nullable Path defaultStore() {
        String data = System.getProperty("jboss.server.data.dir");
        return data == null ? null : Path.of(data, "parley");
    }
}
