package dev.parley.adapter.telemetry;

import static java.util.Objects.requireNonNull;

import dev.parley.admin.metrics.Sample;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.BeanManager;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Keeps one meter in a registry for each of a broker's latest samples. Thread-safe. */
final class MeterBridge implements Consumer<List<Sample>> {
    private record Key(String name, Map<String, String> labels) {}

    /** Micrometer holds the value only weakly. */
    private record Shown(Meter meter, AtomicReference<Double> value) {}

    private final MeterRegistry registry;
    private final UUID broker;
    private final Map<Key, Shown> shown = new HashMap<>();

    MeterBridge(MeterRegistry registry, UUID broker) {
        this.registry = registry;
        this.broker = broker;
    }

    static Optional<Function<UUID, Consumer<List<Sample>>>> find(BeanManager beans) {
        Instance<MeterRegistry> found = beans.createInstance().select(MeterRegistry.class);
        if (found.isUnsatisfied()) {
            return Optional.empty();
        }
        MeterRegistry registry = found.get();
        return Optional.of(broker -> new MeterBridge(registry, broker));
    }

    /** Removes the meters that have no sample any more, such as those of a dropped queue. */
    @Override
    public synchronized void accept(List<Sample> samples) {
        Set<Key> gone = new HashSet<>(shown.keySet());
        for (Sample sample : samples) {
            Key key = new Key(sample.name(), sample.labels());
            gone.remove(key);
            shown.computeIfAbsent(key, unused -> register(sample)).value().set(sample.value());
        }
        gone.forEach(key -> registry.remove(requireNonNull(shown.remove(key)).meter()));
    }

    private Shown register(Sample sample) {
        String name = sample.name().replace('_', '.');
        Tags tags = Tags.of("broker", broker.toString());
        for (Map.Entry<String, String> label : sample.labels().entrySet()) {
            tags = tags.and(label.getKey(), label.getValue());
        }
        AtomicReference<Double> value = new AtomicReference<>(sample.value());
        ToDoubleFunction<AtomicReference<Double>> read = latest -> requireNonNull(latest.get());
        Meter meter = sample.kind() == Sample.Kind.GAUGE
                ? Gauge.builder(name, value, read)
                        .description(sample.help())
                        .tags(tags)
                        .register(registry)
                : FunctionCounter.builder(name, value, read)
                        .description(sample.help())
                        .tags(tags)
                        .register(registry);
        return new Shown(meter, value);
    }
}
