package dev.parley.wildfly.extension.operations;

import org.jboss.as.controller.registry.ManagementResourceRegistration;
import org.jboss.as.controller.registry.Resource;

public final class BrokerOperations {
    private BrokerOperations() {}

    public static void register(ManagementResourceRegistration subsystem) {}

    /** The resource behind {@code /subsystem=parley}. */
    public static Resource createResource() {
        return Resource.Factory.create();
    }
}
