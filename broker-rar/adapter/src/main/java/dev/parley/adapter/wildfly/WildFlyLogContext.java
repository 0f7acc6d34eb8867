package dev.parley.adapter.wildfly;

import java.lang.reflect.Method;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;

/**
 * The thread's logging context that WildFly shares among its logging APIs. Only single keys are passed on, as Parley uses
 * nothing else. Thread-safe.
 */
public final class WildFlyLogContext extends NOPMDCAdapter {
    private final Method get;
    private final Method put;
    private final Method remove;

    private WildFlyLogContext(Class<?> context) throws NoSuchMethodException {
        get = context.getMethod("get", String.class);
        put = context.getMethod("put", String.class, String.class);
        remove = context.getMethod("remove", String.class);
    }

    /** Empty in a server other than WildFly. It must not log, since SLF4J calls it while it starts. */
    public static Optional<MDCAdapter> find() {
        try {
            return Optional.of(
                    new WildFlyLogContext(ServerModules.load("org.jboss.logmanager", "org.jboss.logmanager.MDC")));
        } catch (ReflectiveOperationException otherServer) {
            return Optional.empty();
        }
    }

    @Override
    public @Nullable String get(String key) {
        return (String) call(get, key);
    }

    @Override
    public void put(String key, String value) {
        call(put, key, value);
    }

    @Override
    public void remove(String key) {
        call(remove, key);
    }

    private static @Nullable Object call(Method method, Object... arguments) {
        try {
            return method.invoke(null, arguments);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("WildFly's logging context has refused " + method + ".", e);
        }
    }
}
