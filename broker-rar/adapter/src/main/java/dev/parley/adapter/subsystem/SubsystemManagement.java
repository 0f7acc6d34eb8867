package dev.parley.adapter.subsystem;

import dev.parley.BrokerException;
import dev.parley.adapter.broker.SharedBrokers;
import dev.parley.admin.http.LocalApi;
import dev.parley.admin.metrics.Metrics;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.inspect.BrokerInspector;
import dev.parley.engine.inspect.MetricsSnapshot;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.RetryingStart;
import dev.parley.wildfly.spi.BrokerManagement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Shows the archive's broker to the subsystem, and makes its repairs. Thread-safe. */
public final class SubsystemManagement implements BrokerManagement {
    /** Kept for as long as its broker runs, since the API allows one bulk repair at a time. */
    private record Running(Broker broker, LocalApi api) {
        BrokerInspector inspector() {
            return broker.engine().inspector();
        }
    }

    private @Nullable Running running;

    /** Kept until the definitions change, since the server asks for them with each attribute that it reads. */
    private @Nullable QueueNames names;

    @Override
    public Set<String> queueNames() {
        try {
            return with(open -> namesOf(open).all());
        } catch (Refused notRunning) {
            return Set.of();
        }
    }

    @Override
    public Figures figures() {
        return with(open -> {
            // The snapshot brings the definitions up to date, so the names are read after it.
            MetricsSnapshot snapshot = new Metrics(open.inspector()).snapshot();
            return new SnapshotFigures(snapshot, namesOf(open));
        });
    }

    @Override
    public Health health() {
        var health = with(open -> new Metrics(open.inspector()).health());
        return new Health(health.status().name(), health.reasons());
    }

    @Override
    public int maxBodySize() {
        return with(open -> open.broker().engine().limits().maxBodySize());
    }

    @Override
    public byte[] read(String route, Map<String, String> arguments, boolean confidential) {
        return with(open -> open.api().read(route, forApi(arguments, open), confidential));
    }

    @Override
    public String repair(String name, Map<String, String> arguments, String operator) {
        return with(open -> open.api().repair(name, forApi(arguments, open), operator));
    }

    private Map<String, String> forApi(Map<String, String> arguments, Running open) {
        Map<String, String> translated = new HashMap<>(arguments);
        translated.computeIfPresent("queue", (key, name) -> namesOf(open).inStatement(name));
        return translated;
    }

    private <T> T with(Function<Running, T> work) {
        try {
            return work.apply(running());
        } catch (BrokerException e) {
            throw new Refused(String.valueOf(e.getMessage()), e);
        }
    }

    private synchronized Running running() {
        List<RetryingStart<Broker>> all = SharedBrokers.all();
        if (all.size() != 1) {
            throw new Refused(
                    all.isEmpty()
                            ? "Parley's resource adapter is not running. The server's log says why."
                            : "parley.rar is activated on %d stores, and the subsystem manages only one. Remove the other activations, or use parley-cli.jar."
                                    .formatted(all.size()));
        }
        Broker broker = all.get(0).await(Duration.ZERO);
        if (running == null || !running.broker().equals(broker)) {
            running = new Running(
                    broker,
                    new LocalApi(broker.engine().inspector(), broker.engine().repairs()));
            names = null;
        }
        return running;
    }

    private synchronized QueueNames namesOf(Running open) {
        Catalog catalog = open.inspector().node().currentCatalog();
        if (names == null || names.catalog().version() != catalog.version()) {
            names = new QueueNames(catalog);
        }
        return names;
    }
}
