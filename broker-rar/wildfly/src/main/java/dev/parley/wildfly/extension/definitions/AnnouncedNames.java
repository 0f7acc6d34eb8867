package dev.parley.wildfly.extension.definitions;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.as.naming.deployment.ContextNames;
import org.jboss.as.server.deployment.DeploymentPhaseContext;
import org.jboss.as.server.deployment.DeploymentUnit;
import org.jboss.as.server.deployment.DeploymentUnitProcessor;
import org.jboss.msc.service.ServiceName;

/** What the present deployments define, from the time it is read, which is well before it is bound. Thread-safe. */
final class AnnouncedNames implements DeploymentUnitProcessor {

    private record Names(Set<ServiceName> binders, Set<String> destinations) {}

    private final Map<DeploymentUnit, Names> byUnit = new ConcurrentHashMap<>();

    /** The service that binds a name. Empty if the name belongs to one module or component, or is not the server's. */
    static Optional<ServiceName> binderOf(DeploymentUnit unit, String jndiName) {
        if (jndiName.startsWith("java:app/")) {
            return Optional.ofNullable(ResourceDefinitions.moduleOf(unit))
                    .map(module -> ContextNames.bindInfoFor(
                                    module.getApplicationName(), module.getModuleName(), null, jndiName)
                            .getBinderServiceName());
        }
        return jndiName.matches("(java:(/|global/|jboss/))?[^:]+")
                ? Optional.of(ContextNames.bindInfoFor(jndiName).getBinderServiceName())
                : Optional.empty();
    }

    @Override
    public void deploy(DeploymentPhaseContext phase) {
        byUnit.put(phase.getDeploymentUnit(), new Names(ConcurrentHashMap.newKeySet(), ConcurrentHashMap.newKeySet()));
    }

    @Override
    public void undeploy(DeploymentUnit unit) {
        byUnit.remove(unit);
    }

    void addEntry(DeploymentUnit unit, String jndiName) {
        binderOf(unit, jndiName).ifPresent(requireNonNull(byUnit.get(unit)).binders()::add);
    }

    void addDestination(DeploymentUnit unit, String name) {
        requireNonNull(byUnit.get(unit)).destinations().add(name);
    }

    boolean hasBinder(ServiceName binder) {
        return byUnit.values().stream().anyMatch(names -> names.binders().contains(binder));
    }

    boolean hasDestination(String name) {
        return byUnit.values().stream().anyMatch(names -> names.destinations().contains(name));
    }
}
