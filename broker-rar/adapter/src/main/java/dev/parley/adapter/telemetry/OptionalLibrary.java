package dev.parley.adapter.telemetry;

/** The libraries that the archive sees only if the server has their subsystems. */
enum OptionalLibrary {
    HEALTH("org.eclipse.microprofile.health.HealthCheck"),
    MICROMETER("io.micrometer.core.instrument.MeterRegistry"),
    OPEN_TELEMETRY("io.opentelemetry.api.OpenTelemetry");

    private final String className;

    OptionalLibrary(String className) {
        this.className = className;
    }

    boolean isPresent() {
        try {
            Class.forName(className, false, OptionalLibrary.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }
}
