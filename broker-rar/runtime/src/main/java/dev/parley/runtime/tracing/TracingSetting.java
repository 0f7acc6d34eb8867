package dev.parley.runtime.tracing;

import dev.parley.BrokerException;
import dev.parley.engine.trace.Tracing;
import dev.parley.runtime.config.NamedValues;
import java.util.Optional;

/** Reads the setting {@code tracing}. It loads no class of OpenTelemetry unless that is true. */
public final class TracingSetting {
    private static final String NAME = "tracing";

    private TracingSetting() {}

    /** A host's own tracing is used unless the setting is false. Without one, true means the global OpenTelemetry. */
    public static Tracing resolve(NamedValues settings, Optional<Tracing> ofHost) {
        return settings.flag(NAME, ofHost.isPresent()) ? ofHost.orElseGet(() -> global(settings)) : Tracing.OFF;
    }

    private static Tracing global(NamedValues settings) {
        try {
            Class.forName("io.opentelemetry.api.GlobalOpenTelemetry", false, TracingSetting.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            BrokerException refusal = settings.wrong(
                    NAME,
                    "is true, but the OpenTelemetry API is missing. Add io.opentelemetry:opentelemetry-api to the class path or, in WildFly, the subsystem opentelemetry");
            refusal.addSuppressed(e);
            throw refusal;
        }
        return OpenTelemetryTracing.ofGlobal();
    }
}
