package dev.parley.wildfly.extension.operations;

import org.jboss.as.controller.registry.ManagementResourceRegistration;
import org.jboss.as.controller.registry.Resource;

/** Adds the running broker to the subsystem. All of it is runtime-only, so none of it reaches a configuration or a feature pack. */
public final class BrokerOperations {
    private BrokerOperations() {}

    public static void register(ManagementResourceRegistration subsystem) {
        RuntimeAttributes.register(subsystem);
        ViewOperations.register(subsystem);
        RepairOperations.register(subsystem);
    }

    /** The resource behind {@code /subsystem=parley}. */
    public static Resource createResource() {
        return new SubsystemResource(Resource.Factory.create());
    }
}
