package dev.parley.wildfly.extension.definitions;

import dev.parley.wildfly.extension.jms.JmsResourceDefinition;
import dev.parley.wildfly.extension.model.JmsResource;
import dev.parley.wildfly.extension.model.Subsystem;
import java.util.stream.Stream;
import org.jboss.as.server.deployment.Services;
import org.jboss.msc.service.ServiceName;
import org.jboss.msc.service.ServiceRegistry;

/** Decides what is Parley's to serve. All else is left to WildFly. */
record Ownership(boolean defaultProvider, OtherProviders others) {

    private static final String ARTEMIS_ADAPTER = "activemq-ra";
    private static final String DEFAULT_SERVER = "default";
    private static final ServiceName RUNNING_ADAPTERS = ServiceName.JBOSS.append("ra");

    static boolean namesParley(String adapter) {
        return OtherProviders.withoutSuffix(adapter).equals(OtherProviders.withoutSuffix(Subsystem.ADAPTER));
    }

    /** Each of the names is empty if the definition gives none. */
    boolean takesDefinition(String adapter, String artemisServer, ServiceRegistry services) {
        return namesParley(adapter)
                || (replacesServer(artemisServer) && (adapter.isEmpty() || replacesAdapter(adapter, services)));
    }

    boolean replacesServer(String name) {
        return defaultProvider
                && (name.equals(DEFAULT_SERVER) || !others.artemisServers().contains(name));
    }

    /** Whether the name was that of one of Artemis's pooled factories, and no adapter has it now. */
    boolean replacesAdapter(String adapter, ServiceRegistry services) {
        String name = OtherProviders.withoutSuffix(adapter);
        if (!defaultProvider || others.adapters().contains(name)) {
            return false;
        }
        if (others.retired().contains(name)) {
            return true;
        }
        boolean wasArtemis = name.equals(ARTEMIS_ADAPTER)
                || Stream.of(name, name + ".rar")
                        .anyMatch(factory -> services.getService(
                                        JmsResourceDefinition.serviceName(JmsResource.CONNECTION_FACTORY, factory))
                                != null);
        return wasArtemis
                && services.getService(RUNNING_ADAPTERS.append(name)) == null
                && services.getService(Services.deploymentUnitName(name + ".rar")) == null;
    }

    boolean isParleyActivation(String adapter) {
        return others.parleyActivations().contains(OtherProviders.withoutSuffix(adapter));
    }
}
