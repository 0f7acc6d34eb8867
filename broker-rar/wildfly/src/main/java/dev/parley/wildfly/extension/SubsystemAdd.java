package dev.parley.wildfly.extension;

import dev.parley.wildfly.extension.adapter.AdapterDeployment;
import dev.parley.wildfly.extension.adapter.ApiProcessors;
import dev.parley.wildfly.extension.adapter.InstalledAdapter;
import dev.parley.wildfly.extension.definitions.DefinitionProcessors;
import dev.parley.wildfly.extension.model.SettingAttributes;
import dev.parley.wildfly.extension.move.MoveOperation;
import dev.parley.wildfly.extension.operations.BrokerOperations;
import org.jboss.as.controller.AbstractBoottimeAddStepHandler;
import org.jboss.as.controller.AttributeDefinition;
import org.jboss.as.controller.OperationContext;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.controller.PathAddress;
import org.jboss.as.controller.registry.Resource;
import org.jboss.as.controller.security.CredentialReference;
import org.jboss.as.server.AbstractDeploymentChainStep;
import org.jboss.as.server.DeploymentProcessorTarget;
import org.jboss.dmr.ModelNode;

/** Starts the subsystem at boot. On a running server it asks for a reload. */
final class SubsystemAdd extends AbstractBoottimeAddStepHandler {
    @Override
    protected Resource createResource(OperationContext context) {
        Resource resource = BrokerOperations.createResource();
        context.addResource(PathAddress.EMPTY_ADDRESS, resource);
        return resource;
    }

    @Override
    protected void populateModel(OperationContext context, ModelNode operation, Resource resource)
            throws OperationFailedException {
        super.populateModel(context, operation, resource);
        for (AttributeDefinition secret : SettingAttributes.SECRET.values()) {
            CredentialReference.handleCredentialReferenceUpdate(
                    context, resource.getModel().get(secret.getName()), secret.getName());
        }
        if (context.isBooting() && context.isNormalServer()) {
            AdapterDeployment.add(context);
        }
    }

    @Override
    protected void performBoottime(OperationContext context, ModelNode operation, Resource resource)
            throws OperationFailedException {
        InstalledAdapter.install(context, resource.getModel());
        MoveOperation.atBoot(context);
        boolean defaultProvider = SettingAttributes.DEFAULT_PROVIDER
                .resolveModelAttribute(context, resource.getModel())
                .asBoolean();
        context.addStep(
                new AbstractDeploymentChainStep() {
                    @Override
                    protected void execute(DeploymentProcessorTarget chain) {
                        ApiProcessors.addTo(chain);
                        DefinitionProcessors.addTo(chain, context, defaultProvider);
                    }
                },
                OperationContext.Stage.RUNTIME);
    }
}
