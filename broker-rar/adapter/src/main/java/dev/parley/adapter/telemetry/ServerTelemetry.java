package dev.parley.adapter.telemetry;

import dev.parley.adapter.wildfly.WildFlyServer;
import dev.parley.admin.metrics.Sample;
import dev.parley.engine.trace.Tracing;
import jakarta.enterprise.inject.spi.AfterTypeDiscovery;
import jakarta.enterprise.inject.spi.BeanManager;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the archive's CDI container has found, for the brokers of this archive. The container and the brokers start in
 * any order. Thread-safe.
 */
public final class ServerTelemetry {
    private static final Logger LOG = LoggerFactory.getLogger(ServerTelemetry.class);

    private static final CompletableFuture<Tracing> TRACING = new CompletableFuture<>();

    /** Takes a broker's id, and gives what shows that broker's samples. */
    private static volatile @Nullable Function<UUID, Consumer<List<Sample>>> meters;

    /** How long after a broker's start its messages wait for the container, so that their traces stay whole. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private ServerTelemetry() {}

    /** Empty unless the server has the subsystem {@code opentelemetry}. */
    public static Optional<Tracing> tracing() {
        return WildFlyServer.hasOpenTelemetry() ? Optional.of(new AwaitedTracing(TRACING, PATIENCE)) : Optional.empty();
    }

    public static void addTypes(AfterTypeDiscovery discovery) {
        if (OptionalLibrary.HEALTH.isPresent()) {
            ReadinessCheck.addTo(discovery);
        }
    }

    /** A subsystem that fails does not keep Parley from being deployed. */
    static void connect(BeanManager beans) {
        TRACING.complete(find(OptionalLibrary.OPEN_TELEMETRY, () -> ServerOpenTelemetry.find(beans))
                .orElse(Tracing.OFF));
        meters = find(OptionalLibrary.MICROMETER, () -> MeterBridge.find(beans)).orElse(null);
    }

    /** Empty until the container has started, and for ever in a server without Micrometer. */
    static Optional<Consumer<List<Sample>>> metersOf(UUID broker) {
        return Optional.ofNullable(meters).map(registry -> registry.apply(broker));
    }

    private static <T> Optional<T> find(OptionalLibrary library, Supplier<Optional<T>> lookUp) {
        try {
            return library.isPresent() ? lookUp.get() : Optional.empty();
        } catch (RuntimeException | LinkageError e) {
            LOG.warn("Parley cannot use the server's {}, and runs without it. No message is affected.", library, e);
            return Optional.empty();
        }
    }
}
