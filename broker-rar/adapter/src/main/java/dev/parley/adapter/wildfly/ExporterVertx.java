package dev.parley.adapter.wildfly;

import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Vert.x for the OpenTelemetry exporters of one deployment, and the setting that makes SmallRye use it. Reflection is
 * needed since a deployment cannot see Vert.x. Thread-safe.
 */
public final class ExporterVertx {
    /** The class that makes a deployment's OpenTelemetry from its configuration. */
    public static final String PRODUCER = "io.smallrye.opentelemetry.implementation.cdi.OpenTelemetryProducer";

    private static final String SETTING = "otel.exporter.vertx.cdi.identifier";
    private static final String IDENTIFIER = "parley-exporters";

    private final Class<?> type;
    private final Method create;
    private final Method close;
    private final Class<?> configType;
    private final Method properties;
    private final Annotation qualifier;
    private @Nullable Object vertx;

    public ExporterVertx() throws ReflectiveOperationException {
        type = ServerModules.load("io.vertx.core", "io.vertx.core.Vertx");
        create = type.getMethod("vertx");
        close = type.getMethod("close");
        configType =
                ServerModules.load("io.smallrye.opentelemetry", "io.smallrye.opentelemetry.api.OpenTelemetryConfig");
        properties = configType.getMethod("properties");
        qualifier = (Annotation)
                ServerModules.load("io.smallrye.common.annotation", "io.smallrye.common.annotation.Identifier$Literal")
                        .getMethod("of", String.class)
                        .invoke(null, IDENTIFIER);
    }

    public Class<?> type() {
        return type;
    }

    public Class<?> configType() {
        return configType;
    }

    /** The qualifier under which the exporters look for the bean. */
    public Annotation qualifier() {
        return qualifier;
    }

    /** A copy of the configuration that names this Vert.x, unless it names another already. */
    public Object namedIn(Object config) {
        Map<Object, Object> copy = new HashMap<>((Map<?, ?>) call(properties, config));
        copy.putIfAbsent(SETTING, IDENTIFIER);
        return MethodHandleProxies.asInterfaceInstance(configType, MethodHandles.constant(Map.class, copy));
    }

    /** Starts it at the first call. */
    public synchronized Object get() {
        if (vertx == null) {
            vertx = call(create, null);
        }
        return vertx;
    }

    /** Does not wait for its threads to end. */
    public synchronized void close() {
        if (vertx != null) {
            call(close, vertx);
        }
    }

    private static Object call(Method method, @Nullable Object target) {
        try {
            return method.invoke(target);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("The server's OpenTelemetry has failed in " + method + ".", e);
        }
    }
}
