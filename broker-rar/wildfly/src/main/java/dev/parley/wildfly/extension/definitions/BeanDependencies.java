package dev.parley.wildfly.extension.definitions;

import dev.parley.wildfly.extension.jms.JmsResourceDefinition;
import dev.parley.wildfly.extension.model.JmsResource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jboss.as.ejb3.component.messagedriven.MessageDrivenComponentDescription;
import org.jboss.as.server.deployment.DeploymentPhaseContext;
import org.jboss.as.server.deployment.DeploymentUnitProcessor;
import org.jboss.msc.service.ServiceController;
import org.jboss.msc.service.ServiceName;

/** Starts each of Parley's JMS beans after the JNDI names in its activation properties are bound. */
record BeanDependencies(AnnouncedNames announced) implements DeploymentUnitProcessor {

    @Override
    public void deploy(DeploymentPhaseContext phase) {
        for (MessageDrivenComponentDescription bean : BeanAdapters.beansOf(phase.getDeploymentUnit())) {
            if (Ownership.namesParley(bean.getResourceAdapterName())) {
                namesOf(bean, phase).forEach(bean::addDependency);
            }
        }
    }

    private List<ServiceName> namesOf(MessageDrivenComponentDescription bean, DeploymentPhaseContext phase) {
        Map<String, String> properties = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        bean.getActivationProps()
                .forEach((name, value) ->
                        properties.put(name.toString(), value.toString().strip()));
        String lookup = properties.getOrDefault("destinationLookup", "");
        String destination = lookup.isEmpty() ? properties.getOrDefault("destination", "") : lookup;
        boolean onlyJndi = !lookup.isEmpty() || destination.startsWith("java:");
        List<ServiceName> binders = new ArrayList<>();
        if (onlyJndi || !"false".equalsIgnoreCase(properties.get("useJNDI"))) {
            // A name that has no other meaning is awaited even if nothing announces it, as its deployment may be
            // slower.
            boolean needed = onlyJndi && !isDefined(destination.substring(destination.lastIndexOf('/') + 1), phase);
            AnnouncedNames.binderOf(phase.getDeploymentUnit(), destination)
                    .filter(binder -> isAwaited(binder, needed, phase))
                    .ifPresent(binders::add);
        }
        AnnouncedNames.binderOf(phase.getDeploymentUnit(), properties.getOrDefault("connectionFactoryLookup", ""))
                .filter(binder -> isAwaited(binder, true, phase))
                .ifPresent(binders::add);
        return binders;
    }

    /** A bean does not depend on a name of the configuration, so that removing one stops no application. */
    private boolean isAwaited(ServiceName binder, boolean needed, DeploymentPhaseContext phase) {
        ServiceController<?> service = phase.getServiceRegistry().getService(binder);
        boolean bound = service != null && service.getState() == ServiceController.State.UP;
        return announced.hasBinder(binder) || (needed && !bound);
    }

    private boolean isDefined(String destination, DeploymentPhaseContext phase) {
        return announced.hasDestination(destination)
                || (!destination.isEmpty()
                        && Stream.of(JmsResource.QUEUE, JmsResource.TOPIC)
                                .anyMatch(kind -> phase.getServiceRegistry()
                                                .getService(JmsResourceDefinition.serviceName(kind, destination))
                                        != null));
    }
}
