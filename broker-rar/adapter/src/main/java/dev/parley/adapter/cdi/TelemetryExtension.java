package dev.parley.adapter.cdi;

import dev.parley.adapter.telemetry.ArchiveBean;
import dev.parley.adapter.telemetry.ServerTelemetry;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.AfterBeanDiscovery;
import jakarta.enterprise.inject.spi.AfterDeploymentValidation;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ProcessAnnotatedType;

/** Connects Parley to the server's telemetry. Applications load this extension too, and there it does nothing. */
public final class TelemetryExtension implements Extension {
    private volatile boolean inArchive;

    void notice(@Observes ProcessAnnotatedType<ArchiveBean> found) {
        inArchive = true;
    }

    void add(@Observes AfterBeanDiscovery discovery) {
        if (inArchive) {
            ServerTelemetry.addBeans(discovery);
        }
    }

    /** This event comes before the beans of an EAR start, which may send at once. */
    void connect(@Observes AfterDeploymentValidation validation, BeanManager beans) {
        if (inArchive) {
            ServerTelemetry.connect(beans);
        }
    }
}
