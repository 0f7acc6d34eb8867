package dev.parley.adapter.cdi;

import dev.parley.adapter.telemetry.ArchiveBean;
import dev.parley.adapter.telemetry.ServerTelemetry;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.AfterDeploymentValidation;
import jakarta.enterprise.inject.spi.AfterTypeDiscovery;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ProcessAnnotatedType;
import jakarta.enterprise.inject.spi.ProcessManagedBean;
import org.jspecify.annotations.Nullable;

/** Connects Parley to the server's telemetry. Applications load this extension too, and there it does nothing. */
public final class TelemetryExtension implements Extension {
    private volatile boolean inArchive;
    private volatile @Nullable Bean<ArchiveBean> archive;

    void noticeType(@Observes ProcessAnnotatedType<ArchiveBean> found) {
        inArchive = true;
    }

    void add(@Observes AfterTypeDiscovery discovery) {
        if (inArchive) {
            ServerTelemetry.addTypes(discovery);
        }
    }

    void noticeBean(@Observes ProcessManagedBean<ArchiveBean> found) {
        archive = found.getBean();
    }

    /** This event comes before the beans of an EAR start, which may send at once. */
    void connect(@Observes AfterDeploymentValidation validation, BeanManager beans) {
        Bean<ArchiveBean> own = archive;
        if (own != null) {
            own.create(beans.createCreationalContext(own)).connect();
        }
    }
}
