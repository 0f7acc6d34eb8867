package dev.parley.adapter.cdi;

import dev.parley.adapter.wildfly.ExporterVertx;
import dev.parley.adapter.wildfly.WildFlyServer;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.AfterBeanDiscovery;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.BeforeShutdown;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.InjectionPoint;
import jakarta.enterprise.inject.spi.ProcessInjectionPoint;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives the server's OpenTelemetry exporters a Vert.x that is closed with the deployment.
 *
 * <p>Otherwise each exporter starts its own and never closes it, and those threads keep the deployment's classes in
 * memory. Applications that depend on the archive get one too, since they restart with it and their classes refer to it.
 */
public final class ExporterVertxExtension implements Extension {
    private static final Logger LOG = LoggerFactory.getLogger(ExporterVertxExtension.class);

    private volatile @Nullable ExporterVertx exporterVertx;

    /** Makes SmallRye's producer take the configuration that {@link #addBeans} adds. */
    void redirectConfig(@Observes ProcessInjectionPoint<?, ?> found) {
        InjectionPoint point = found.getInjectionPoint();
        if (!point.getMember().getDeclaringClass().getName().equals(ExporterVertx.PRODUCER)
                || !WildFlyServer.hasOpenTelemetry()) {
            return;
        }
        try {
            ExporterVertx vertx = new ExporterVertx();
            if (point.getType().equals(vertx.configType())) {
                found.configureInjectionPoint().qualifiers(vertx.qualifier());
                exporterVertx = vertx;
            }
        } catch (ReflectiveOperationException otherVersion) {
            LOG.warn(
                    "Parley cannot close the threads of this server's OpenTelemetry exporters, so a redeploy may leave"
                            + " them running until the server is restarted. No message is affected.",
                    otherVersion);
        }
    }

    void addBeans(@Observes AfterBeanDiscovery discovery, BeanManager beans) {
        ExporterVertx vertx = exporterVertx;
        if (vertx != null) {
            Class<?> config = vertx.configType();
            discovery.addBean(new SuppliedBean(config, vertx.type(), vertx.qualifier(), vertx::get));
            discovery.addBean(new SuppliedBean(
                    config,
                    config,
                    vertx.qualifier(),
                    () -> vertx.namedIn(beans.createInstance().select(config).get())));
        }
    }

    /** This event comes after the beans are destroyed, so the exporters have sent their last spans. */
    void close(@Observes BeforeShutdown shutdown) {
        ExporterVertx vertx = exporterVertx;
        if (vertx != null) {
            vertx.close();
        }
    }
}
