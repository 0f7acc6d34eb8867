package dev.parley.adapter.wildfly;

import jakarta.resource.spi.BootstrapContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives back what WildFly has lent to an adapter whose start fails. WildFly would keep it for the JVM's life, and after a reload offer the
 * adapter a work manager that has shut down.
 */
public final class FailedStart {
    private static final Logger LOG = LoggerFactory.getLogger(FailedStart.class);
    private static final String COORDINATOR = "org.jboss.jca.core.bootstrapcontext.BootstrapContextCoordinator";

    private FailedStart() {}

    public static void release(BootstrapContext context) {
        try {
            Class<?> coordinator =
                    Class.forName(COORDINATOR, false, context.getClass().getClassLoader());
            Object id = context.getClass().getMethod("getId").invoke(context);
            coordinator
                    .getMethod("removeBootstrapContext", String.class)
                    .invoke(coordinator.getMethod("getInstance").invoke(null), id);
        } catch (ReflectiveOperationException otherServer) {
            LOG.debug("{} cannot be released.", context, otherServer);
        }
    }
}
