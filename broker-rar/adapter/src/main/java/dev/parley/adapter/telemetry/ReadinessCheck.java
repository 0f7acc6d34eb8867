package dev.parley.adapter.telemetry;

import static java.util.stream.Collectors.joining;

import dev.parley.BrokerException;
import dev.parley.adapter.broker.SharedBrokers;
import dev.parley.admin.metrics.Health;
import dev.parley.admin.metrics.Metrics;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.RetryingStart;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.spi.AfterTypeDiscovery;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/**
 * The worst health among the archive's brokers. A degraded broker is ready: all nodes share the cause, so a load balancer
 * would be left with none. Thread-safe.
 */
final class ReadinessCheck implements HealthCheck {
    private final Supplier<List<RetryingStart<Broker>>> brokers;

    ReadinessCheck() {
        this(SharedBrokers::all);
    }

    ReadinessCheck(Supplier<List<RetryingStart<Broker>>> brokers) {
        this.brokers = brokers;
    }

    /**
     * The class has no annotations, since a server without the subsystem would try to load it. It is added as a type, since
     * the subsystem does not find a bean that an extension adds.
     */
    static void addTo(AfterTypeDiscovery discovery) {
        discovery
                .addAnnotatedType(ReadinessCheck.class, ReadinessCheck.class.getName())
                .add(Dependent.Literal.INSTANCE)
                .add(Readiness.Literal.INSTANCE);
    }

    @Override
    public HealthCheckResponse call() {
        List<Health> all = brokers.get().stream().map(ReadinessCheck::healthOf).toList();
        Health.Status status =
                all.stream().map(Health::status).max(Comparator.naturalOrder()).orElse(Health.Status.DOWN);
        String reasons = all.isEmpty()
                ? "Parley's resource adapter is not running."
                : all.stream().flatMap(health -> health.reasons().stream()).collect(joining(" "));
        return new HealthCheckResponse(
                "parley",
                status == Health.Status.DOWN ? HealthCheckResponse.Status.DOWN : HealthCheckResponse.Status.UP,
                Optional.of(Map.of("status", status.name(), "reasons", reasons)));
    }

    private static Health healthOf(RetryingStart<Broker> starting) {
        try {
            return new Metrics(starting.await(Duration.ZERO).engine().inspector()).health();
        } catch (BrokerException notOpen) {
            return new Health(Health.Status.DOWN, List.of(String.valueOf(notOpen.getMessage())));
        }
    }
}
