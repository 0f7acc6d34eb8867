package dev.parley.wildfly.extension.definitions;

import dev.parley.wildfly.extension.model.Subsystem;
import java.util.List;
import java.util.stream.Stream;
import org.jboss.as.ejb3.component.messagedriven.MessageDrivenComponentDescription;
import org.jboss.as.server.deployment.DeploymentPhaseContext;
import org.jboss.as.server.deployment.DeploymentUnit;

/** Chooses Parley's adapter for the message-driven beans that are Parley's to serve. */
record BeanAdapters(Ownership ownership) {

    /** The listener interfaces of Parley's API, which no other adapter has. */
    private static final String OWN_LISTENERS = "dev\\.parley\\.(typed\\.)?\\w+";

    static List<MessageDrivenComponentDescription> beansOf(DeploymentUnit unit) {
        return Stream.ofNullable(ResourceDefinitions.moduleOf(unit))
                .flatMap(module -> module.getComponentDescriptions().stream())
                .filter(MessageDrivenComponentDescription.class::isInstance)
                .map(MessageDrivenComponentDescription.class::cast)
                .toList();
    }

    /** Runs while each bean still has the server's default, so that an adapter which the bean names overrides this. */
    void chooseDefault(DeploymentPhaseContext phase) {
        for (MessageDrivenComponentDescription bean : beansOf(phase.getDeploymentUnit())) {
            if (bean.getMessageListenerInterfaceName().matches(OWN_LISTENERS)
                    && !ownership.isParleyActivation(bean.getResourceAdapterName())) {
                bean.setResourceAdapterName(Subsystem.ADAPTER);
            }
        }
    }

    void redirect(DeploymentPhaseContext phase) {
        for (MessageDrivenComponentDescription bean : beansOf(phase.getDeploymentUnit())) {
            if (ownership.replacesAdapter(bean.getResourceAdapterName(), phase.getServiceRegistry())) {
                bean.setResourceAdapterName(Subsystem.ADAPTER);
            }
        }
    }
}
