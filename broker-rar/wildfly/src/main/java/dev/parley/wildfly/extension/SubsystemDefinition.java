package dev.parley.wildfly.extension;

import dev.parley.wildfly.extension.install.InstallOperations;
import dev.parley.wildfly.extension.jms.JmsResourceDefinition;
import dev.parley.wildfly.extension.model.JmsResource;
import dev.parley.wildfly.extension.model.SettingAttributes;
import dev.parley.wildfly.extension.model.Subsystem;
import dev.parley.wildfly.extension.move.MoveOperation;
import dev.parley.wildfly.extension.operations.BrokerOperations;
import org.jboss.as.controller.AttributeDefinition;
import org.jboss.as.controller.ReloadRequiredRemoveStepHandler;
import org.jboss.as.controller.ReloadRequiredWriteAttributeHandler;
import org.jboss.as.controller.SimpleResourceDefinition;
import org.jboss.as.controller.capability.RuntimeCapability;
import org.jboss.as.controller.operations.common.GenericSubsystemDescribeHandler;
import org.jboss.as.controller.registry.ManagementResourceRegistration;
import org.jboss.as.controller.security.CredentialReferenceWriteAttributeHandler;

/** The resource {@code /subsystem=parley}. */
final class SubsystemDefinition extends SimpleResourceDefinition {
    private static final RuntimeCapability<Void> CAPABILITY = RuntimeCapability.Builder.of("dev.parley")
            .addRequirements("org.wildfly.naming")
            .build();

    SubsystemDefinition() {
        super(new Parameters(Subsystem.PATH, Subsystem.descriptions(Subsystem.class, Subsystem.NAME))
                .setAddHandler(new SubsystemAdd())
                .setRemoveHandler(ReloadRequiredRemoveStepHandler.INSTANCE)
                .setCapabilities(CAPABILITY));
    }

    @Override
    public void registerAttributes(ManagementResourceRegistration subsystem) {
        for (AttributeDefinition attribute : SettingAttributes.simple()) {
            subsystem.registerReadWriteAttribute(attribute, null, ReloadRequiredWriteAttributeHandler.INSTANCE);
        }
        for (AttributeDefinition secret : SettingAttributes.SECRET.values()) {
            subsystem.registerReadWriteAttribute(secret, null, CredentialReferenceWriteAttributeHandler.INSTANCE);
        }
    }

    @Override
    public void registerOperations(ManagementResourceRegistration subsystem) {
        super.registerOperations(subsystem);
        subsystem.registerOperationHandler(
                GenericSubsystemDescribeHandler.DEFINITION, GenericSubsystemDescribeHandler.INSTANCE);
        InstallOperations.register(subsystem);
        MoveOperation.register(subsystem);
    }

    @Override
    public void registerChildren(ManagementResourceRegistration subsystem) {
        for (JmsResource kind : JmsResource.values()) {
            subsystem.registerSubModel(new JmsResourceDefinition(kind));
        }
        BrokerOperations.register(subsystem);
    }
}
