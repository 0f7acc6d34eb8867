package dev.parley.adapter.broker;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.adapter.wildfly.DatasourceStopOrder;
import dev.parley.adapter.wildfly.DetachedWork;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.Brokers;
import dev.parley.runtime.broker.Host;
import dev.parley.runtime.broker.RetryingStart;
import dev.parley.runtime.config.Settings;
import jakarta.resource.spi.work.WorkManager;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;

/**
 * Gives all the adapters on one store the same broker. A server makes an adapter for each activation of the archive,
 * and a store can be opened only once. Thread-safe.
 */
public final class SharedBrokers {

    private record Shared(
            RetryingStart<Broker> broker,
            EffectiveSettings settings,
            WorkManagerExecutor threads,
            Optional<DatasourceStopOrder> stopOrder) {}

    /** One adapter's use of a broker. The broker closes when its last share does. */
    public record Share(RetryingStart<Broker> broker, Executor threads, String store, WorkManager workManager)
            implements AutoCloseable {
        @Override
        public void close() {
            leave(this);
        }
    }

    private static final Map<String, Shared> BY_STORE = new ConcurrentHashMap<>();

    private SharedBrokers() {}

    public static synchronized Share share(Settings settings, WorkManager workManager, Function<Executor, Host> host) {
        String store = settings.location().identity();
        Shared shared = BY_STORE.get(store);
        EffectiveSettings effective = EffectiveSettings.of(settings);
        if (shared == null) {
            WorkManagerExecutor threads = new WorkManagerExecutor(workManager);
            shared = new Shared(
                    Brokers.serve(settings, host.apply(threads), InstantSource.system()),
                    effective,
                    threads,
                    settings.location() instanceof StoreLocation.Datasource datasource
                            ? DatasourceStopOrder.install(datasource.name())
                            : Optional.empty());
            BY_STORE.put(store, shared);
        } else {
            requireNone(effective.differingFrom(shared.settings()), store);
            shared.threads().add(workManager);
        }
        return new Share(shared.broker(), shared.threads(), store, workManager);
    }

    /** Does not wait for an adapter that is starting or stopping. */
    public static List<RetryingStart<Broker>> all() {
        return BY_STORE.values().stream().map(Shared::broker).toList();
    }

    private static void requireNone(List<String> differences, String store) {
        if (!differences.isEmpty()) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    ("Another activation of the adapter has the store %s open, and differs in %s. Give both the same"
                                    + " settings: a system property or an environment variable reaches every activation.")
                            .formatted(store, String.join(", ", differences)));
        }
    }

    private static synchronized void leave(Share share) {
        Shared shared = requireNonNull(BY_STORE.get(share.store()));
        if (!shared.threads().removeUnlessLast(share.workManager())) {
            BY_STORE.remove(share.store());
            try {
                shared.broker().close();
            } finally {
                shared.stopOrder().ifPresent(DatasourceStopOrder::close);
            }
        }
        DetachedWork.forgetAdapter(share.workManager());
    }
}
