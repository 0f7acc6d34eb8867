package dev.parley.wildfly.extension.definitions;

import dev.parley.wildfly.extension.adapter.ApiProcessors;
import dev.parley.wildfly.spi.JmsObjects;
import org.jboss.as.ee.component.InjectionSource;
import org.jboss.as.naming.ManagedReferenceFactory;
import org.jboss.as.naming.ValueManagedReferenceFactory;
import org.jboss.as.server.deployment.DeploymentPhaseContext;
import org.jboss.as.server.deployment.DeploymentUnit;
import org.jboss.as.server.deployment.DeploymentUnitProcessingException;
import org.jboss.msc.inject.Injector;
import org.jboss.msc.service.ServiceBuilder;
import org.jspecify.annotations.Nullable;

/** Supplies a definition's JNDI name with Parley's object. Equal definitions may share a name. */
final class DefinedObject extends InjectionSource {

    interface Definition {
        /** Throws {@link IllegalArgumentException}, with a message for the user, if Parley cannot honour the definition. */
        Object make(JmsObjects objects, ResolutionContext where);
    }

    private final String jndiName;
    private final Definition definition;

    DefinedObject(String jndiName, Definition definition) {
        this.jndiName = jndiName;
        this.definition = definition;
    }

    @Override
    @SuppressWarnings("deprecation") // WildFly takes the value only through an injector.
    public void getResourceValue(
            ResolutionContext where,
            ServiceBuilder<?> binder,
            DeploymentPhaseContext phase,
            Injector<ManagedReferenceFactory> value)
            throws DeploymentUnitProcessingException {
        DeploymentUnit unit = phase.getDeploymentUnit();
        try {
            JmsObjects objects = unit.getAttachment(ApiProcessors.ADAPTER).get(JmsObjects.class);
            value.inject(new ValueManagedReferenceFactory(definition.make(objects, where)));
        } catch (IllegalArgumentException e) {
            throw new DeploymentUnitProcessingException(
                    "Parley refuses the definition of %s in %s. %s".formatted(jndiName, unit.getName(), e.getMessage()),
                    e);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DefinedObject that && definition.equals(that.definition);
    }

    @Override
    public int hashCode() {
        return definition.hashCode();
    }

    @Override
    public String toString() {
        return "the JMS definition of " + jndiName;
    }
}
