package dev.parley.adapter.telemetry;

import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Inject;

/**
 * Makes the archive a CDI deployment, as WildFly offers its telemetry only to those. Unlike a {@code beans.xml}, it does
 * not reach the applications that depend on the archive.
 */
@Dependent
public class ArchiveBean {
    private final BeanManager beans;

    @Inject
    public ArchiveBean(BeanManager beans) {
        this.beans = beans;
    }

    /** Looks the server's beans up as the archive sees them. */
    public void connect() {
        ServerTelemetry.connect(beans);
    }
}
