package dev.parley.adapter.telemetry;

import dev.parley.engine.trace.Tracing;
import dev.parley.runtime.tracing.OpenTelemetryTracing;
import io.opentelemetry.api.OpenTelemetry;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.BeanManager;
import java.util.Optional;

/** Finds the OpenTelemetry that the server has made for the archive. */
final class ServerOpenTelemetry {
    private ServerOpenTelemetry() {}

    static Optional<Tracing> find(BeanManager beans) {
        Instance<OpenTelemetry> found = beans.createInstance().select(OpenTelemetry.class);
        return found.isUnsatisfied() ? Optional.empty() : Optional.of(OpenTelemetryTracing.of(found.get()));
    }
}
