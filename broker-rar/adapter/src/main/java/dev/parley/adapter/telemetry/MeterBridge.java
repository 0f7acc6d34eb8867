package dev.parley.adapter.telemetry;

import static java.util.Objects.requireNonNull;

import dev.parley.admin.metrics.Sample;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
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
    private record Key(String name, Tags tags) {}

    private final MeterRegistry registry;
    private final UUID broker;

    /** Micrometer holds these only weakly. */
    private final Map<Key, AtomicReference<Double>> shown = new HashMap<>();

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
            Key key = keyOf(sample);
            gone.remove(key);
            shown.computeIfAbsent(key, unused -> register(key, sample)).set(sample.value());
        }
        if (!gone.isEmpty()) {
            remove(gone);
        }
    }

    /** In one pass, as a search reads the whole registry. The server adds tags of its own to each meter. */
    private void remove(Set<Key> gone) {
        Set<String> labels = new HashSet<>();
        gone.forEach(key -> key.tags().forEach(tag -> labels.add(tag.getKey())));
        for (Meter meter : registry.getMeters()) {
            List<Tag> own = meter.getId().getTags().stream()
                    .filter(tag -> labels.contains(tag.getKey()))
                    .toList();
            if (gone.contains(new Key(meter.getId().getName(), Tags.of(own)))) {
                registry.remove(meter);
            }
        }
        shown.keySet().removeAll(gone);
    }

    private Key keyOf(Sample sample) {
        Tags tags = Tags.of("broker", broker.toString());
        for (Map.Entry<String, String> label : sample.labels().entrySet()) {
            tags = tags.and(label.getKey(), label.getValue());
        }
        return new Key(sample.name().replace('_', '.'), tags);
    }

    /** WildFly's registry exports what these two methods register, and not what a builder does. */
    private AtomicReference<Double> register(Key key, Sample sample) {
        AtomicReference<Double> value = new AtomicReference<>(sample.value());
        ToDoubleFunction<AtomicReference<Double>> read = latest -> requireNonNull(latest.get());
        if (sample.kind() == Sample.Kind.GAUGE) {
            registry.gauge(key.name(), key.tags(), value, read);
        } else {
            registry.more().counter(key.name(), key.tags(), value, read);
        }
        return value;
    }
}
