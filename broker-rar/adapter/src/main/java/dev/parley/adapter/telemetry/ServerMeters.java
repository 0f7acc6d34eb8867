package dev.parley.adapter.telemetry;

import dev.parley.BrokerException;
import dev.parley.admin.metrics.Metrics;
import dev.parley.admin.metrics.Sample;
import dev.parley.runtime.broker.BackgroundTask;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.BrokerPlugin;
import dev.parley.runtime.config.Settings;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Copies a broker's figures to the server's Micrometer. They are read in the background, so that a store that does not
 * answer cannot hold up the server's other meters.
 */
public final class ServerMeters implements BrokerPlugin {
    private static final long INTERVAL_MILLIS = 10_000;
    private static final long STARTING_MILLIS = 1_000;

    private volatile @Nullable Consumer<List<Sample>> meters;

    @Override
    public Runnable start(Broker broker, Executor threads, Settings settings) {
        if (!OptionalLibrary.MICROMETER.isPresent()) {
            return () -> {};
        }
        Metrics metrics = new Metrics(broker.engine().inspector());
        BackgroundTask copying = new BackgroundTask("copying of meters", () -> copy(broker.id(), metrics));
        threads.execute(copying);
        return () -> {
            copying.stop();
            show(List.of());
        };
    }

    private long copy(UUID broker, Metrics metrics) {
        if (meters == null) {
            meters = ServerTelemetry.metersOf(broker).orElse(null);
        }
        if (meters == null) {
            return STARTING_MILLIS;
        }
        try {
            show(metrics.samples());
        } catch (BrokerException unreadable) {
            // Old figures would say that all is well. The readiness check gives the cause.
            show(List.of());
        }
        return INTERVAL_MILLIS;
    }

    private void show(List<Sample> samples) {
        Optional.ofNullable(meters).ifPresent(shown -> shown.accept(samples));
    }
}
