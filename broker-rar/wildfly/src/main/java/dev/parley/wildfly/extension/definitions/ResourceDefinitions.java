package dev.parley.wildfly.extension.definitions;

import java.util.ArrayList;
import java.util.List;
import org.jboss.as.ee.component.BindingConfiguration;
import org.jboss.as.ee.component.EEModuleDescription;
import org.jboss.as.server.deployment.DeploymentPhaseContext;
import org.jboss.as.server.deployment.DeploymentUnit;
import org.jboss.as.server.deployment.DeploymentUnitProcessor;
import org.jspecify.annotations.Nullable;

/**
 * Takes Parley's destination and factory definitions over from WildFly. Only the bound object changes, so WildFly's
 * rules for namespaces, for overriding by descriptors and for shared names still hold.
 */
record ResourceDefinitions(Ownership ownership, AnnouncedNames announced) implements DeploymentUnitProcessor {

    static @Nullable EEModuleDescription moduleOf(DeploymentUnit unit) {
        return unit.getAttachment(org.jboss.as.ee.component.Attachments.EE_MODULE_DESCRIPTION);
    }

    @Override
    public void deploy(DeploymentPhaseContext phase) {
        EEModuleDescription module = moduleOf(phase.getDeploymentUnit());
        if (module == null) {
            return;
        }
        List<List<BindingConfiguration>> places = new ArrayList<>();
        places.add(module.getBindingConfigurations());
        module.getClassDescriptions().forEach(type -> places.add(type.getBindingConfigurations()));
        module.getComponentDescriptions().forEach(component -> places.add(component.getBindingConfigurations()));
        module.getInterceptorEnvironment()
                .values()
                .forEach(interceptor -> places.add(interceptor.getBindingConfigurations()));
        for (List<BindingConfiguration> bindings : places) {
            for (int i = 0; i < bindings.size(); i++) {
                if (isParleys(new Parsed(bindings.get(i).getSource()), phase)) {
                    bindings.set(i, take(bindings.get(i), phase.getDeploymentUnit()));
                }
            }
        }
    }

    private boolean isParleys(Parsed source, DeploymentPhaseContext phase) {
        return (source.is(DestinationDefinition.SOURCE) || source.is(FactoryDefinition.SOURCE))
                && ownership.takesDefinition(
                        source.text("resourceAdapter"),
                        source.properties().getOrDefault("server", ""),
                        phase.getServiceRegistry());
    }

    private BindingConfiguration take(BindingConfiguration binding, DeploymentUnit unit) {
        Parsed source = new Parsed(binding.getSource());
        String name = binding.getName();
        // A definition's relative name is in java:comp/env.
        if (name.startsWith("java:")) {
            announced.addEntry(unit, name);
        }
        if (source.is(FactoryDefinition.SOURCE)) {
            return new BindingConfiguration(name, new DefinedObject(name, new FactoryDefinition(source)));
        }
        DestinationDefinition destination = new DestinationDefinition(source);
        destination.givenName().ifPresent(given -> announced.addDestination(unit, given));
        return new BindingConfiguration(name, new DefinedObject(name, destination));
    }
}
