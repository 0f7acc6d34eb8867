package dev.parley.adapter.wildfly;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a WildFly that shuts down or reloads stop the shared datasource after the broker. Otherwise the broker could not store
 * its counts of deliveries, and its next start would take the stop for a crash. Thread-safe.
 *
 * <p>This is a service of the server's that depends on the datasource, and does not finish stopping until it is closed. The
 * adapter itself cannot depend on the datasource, which may be deployed after it.
 */
public final class DatasourceStopOrder implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DatasourceStopOrder.class);
    private static final String MSC = "org.jboss.msc";

    /** A datasource that an application defines stops with that application, and the subsystem stops the adapter only afterwards. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

    private final CountDownLatch closed = new CountDownLatch(1);
    private final String datasource;
    private final Object container;
    private final Object controller;

    private DatasourceStopOrder(String datasource) throws ReflectiveOperationException {
        this.datasource = datasource;
        container = container();
        Class<?> service = ServerModules.load(MSC, MSC + ".Service");
        Object builder = call(container, "ServiceTarget", "addService");
        type("ServiceBuilder").getMethod("requires", type("ServiceName")).invoke(builder, binderOf(datasource));
        // A passive service is no error while the datasource is missing.
        type("ServiceBuilder")
                .getMethod("setInitialMode", type("ServiceController$Mode"))
                .invoke(builder, mode("PASSIVE"));
        type("ServiceBuilder")
                .getMethod("setInstance", service)
                .invoke(
                        builder,
                        Proxy.newProxyInstance(service.getClassLoader(), new Class<?>[] {service}, this::handle));
        controller = call(builder, "ServiceBuilder", "install");
    }

    /** Empty if the server's internals do not match, of which {@link ServerCheck} warns. */
    public static Optional<DatasourceStopOrder> install(String datasource) {
        try {
            return Optional.of(new DatasourceStopOrder(datasource));
        } catch (ReflectiveOperationException e) {
            LOG.debug("The datasource {} may stop before the broker.", datasource, e);
            return Optional.empty();
        }
    }

    static void probe() throws ReflectiveOperationException {
        isStopping(container());
        binderOf("java:/any");
    }

    /** Call once the broker has closed. */
    @Override
    public void close() {
        closed.countDown();
        try {
            type("ServiceController")
                    .getMethod("setMode", type("ServiceController$Mode"))
                    .invoke(controller, mode("REMOVE"));
        } catch (ReflectiveOperationException e) {
            LOG.debug("The service that depends on {} stays until the server stops.", datasource, e);
        }
    }

    private @Nullable Object handle(Object proxy, Method method, Object @Nullable [] arguments)
            throws ReflectiveOperationException, InterruptedException {
        if (method.getDeclaringClass() == Object.class) {
            return method.invoke(this, arguments);
        }
        if (method.getName().equals("stop")
                && isStopping(container)
                && !closed.await(LONGEST_WAIT.toSeconds(), TimeUnit.SECONDS)) {
            LOG.warn(
                    "The datasource {} stops before Parley, so waiting messages will be flagged as redelivered. If an application defines it or holds its driver, define both in the server.",
                    datasource);
        }
        return null;
    }

    /** A reload stops the server's root service. */
    private static boolean isStopping(Object container) throws ReflectiveOperationException {
        Object name = ServerModules.load("org.jboss.as.server", "org.jboss.as.server.Services")
                .getField("JBOSS_AS")
                .get(null);
        Object root = type("ServiceRegistry")
                .getMethod("getService", type("ServiceName"))
                .invoke(container, name);
        return root == null
                || (boolean) call(container, "ServiceContainer", "isShutdown")
                || !call(root, "ServiceController", "getMode").equals(mode("ACTIVE"));
    }

    private static Object container() throws ReflectiveOperationException {
        return ServerModules.load("org.jboss.as.server", "org.jboss.as.server.CurrentServiceContainer")
                .getMethod("getServiceContainer")
                .invoke(null);
    }

    private static Object binderOf(String jndiName) throws ReflectiveOperationException {
        Object binding = ServerModules.load("org.jboss.as.naming", "org.jboss.as.naming.deployment.ContextNames")
                .getMethod("bindInfoFor", String.class)
                .invoke(null, jndiName);
        return binding.getClass().getMethod("getBinderServiceName").invoke(binding);
    }

    private static Object mode(String name) throws ReflectiveOperationException {
        return type("ServiceController$Mode").getField(name).get(null);
    }

    private static Object call(Object target, String type, String method) throws ReflectiveOperationException {
        return type(type).getMethod(method).invoke(target);
    }

    private static Class<?> type(String name) throws ReflectiveOperationException {
        return ServerModules.load(MSC, MSC + ".service." + name);
    }
}
