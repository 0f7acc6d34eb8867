package dev.parley.wildfly.extension.jms;

import dev.parley.wildfly.extension.adapter.ApiProcessors;
import dev.parley.wildfly.extension.model.JmsAttributes;
import dev.parley.wildfly.extension.model.JmsResource;
import dev.parley.wildfly.extension.model.Subsystem;
import dev.parley.wildfly.spi.JmsObjects;
import dev.parley.wildfly.spi.Redelivery;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jboss.as.controller.AbstractAddStepHandler;
import org.jboss.as.controller.AbstractRemoveStepHandler;
import org.jboss.as.controller.AttributeDefinition;
import org.jboss.as.controller.OperationContext;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.controller.ReloadRequiredWriteAttributeHandler;
import org.jboss.as.controller.SimpleResourceDefinition;
import org.jboss.as.controller.registry.ManagementResourceRegistration;
import org.jboss.dmr.ModelNode;
import org.jboss.msc.service.ServiceName;

/** A queue, topic or factory of the configuration. Adding and removing one changes only JNDI: no message is touched. */
public final class JmsResourceDefinition extends SimpleResourceDefinition {
    private final JmsResource kind;

    public JmsResourceDefinition(JmsResource kind) {
        super(new Parameters(kind.path(), Subsystem.descriptions(Subsystem.class, kind.type()))
                .setAddHandler(new AbstractAddStepHandler() {
                    @Override
                    protected void performRuntime(OperationContext context, ModelNode operation, ModelNode model)
                            throws OperationFailedException {
                        bind(kind, context, model);
                    }
                })
                .setRemoveHandler(new AbstractRemoveStepHandler() {
                    @Override
                    protected void performRuntime(OperationContext context, ModelNode operation, ModelNode model) {
                        context.removeService(serviceName(kind, context.getCurrentAddressValue()));
                    }

                    @Override
                    protected void recoverServices(OperationContext context, ModelNode operation, ModelNode model)
                            throws OperationFailedException {
                        bind(kind, context, model);
                    }
                }));
        this.kind = kind;
    }

    @Override
    public void registerAttributes(ManagementResourceRegistration resource) {
        for (AttributeDefinition attribute : kind.attributes()) {
            resource.registerReadWriteAttribute(attribute, null, ReloadRequiredWriteAttributeHandler.INSTANCE);
        }
    }

    private static void bind(JmsResource kind, OperationContext context, ModelNode model)
            throws OperationFailedException {
        String name = context.getCurrentAddressValue();
        Function<JmsObjects, Object> maker = switch (kind) {
            case QUEUE -> queue(context, model);
            case TOPIC -> objects -> objects.topic(name);
            case CONNECTION_FACTORY -> factory(context, model);
        };
        JndiEntries.install(
                context.getCapabilityServiceTarget(),
                serviceName(kind, name),
                JmsAttributes.ENTRIES.unwrap(context, model),
                // A bridge uses a factory as soon as that is bound.
                kind == JmsResource.CONNECTION_FACTORY ? ApiProcessors.POOLS : List.of(),
                maker);
    }

    private static Function<JmsObjects, Object> queue(OperationContext context, ModelNode model)
            throws OperationFailedException {
        String name = context.getCurrentAddressValue();
        Redelivery redelivery = new Redelivery(
                JmsAttributes.MAX_DELIVERY_ATTEMPTS
                        .resolveModelAttribute(context, model)
                        .asIntOrNull(),
                JmsAttributes.REDELIVERY_DELAY
                        .resolveModelAttribute(context, model)
                        .asIntOrNull(),
                JmsAttributes.MAX_REDELIVERY_DELAY
                        .resolveModelAttribute(context, model)
                        .asIntOrNull());
        return objects -> objects.queue(name, redelivery);
    }

    private static Function<JmsObjects, Object> factory(OperationContext context, ModelNode model)
            throws OperationFailedException {
        boolean transactional = JmsAttributes.TRANSACTIONAL
                .resolveModelAttribute(context, model)
                .asBoolean();
        ModelNode clientId = JmsAttributes.CLIENT_ID.resolveModelAttribute(context, model);
        Map<String, String> options = clientId.isDefined() ? Map.of("clientId", clientId.asString()) : Map.of();
        return objects -> objects.connectionFactory(options, transactional);
    }

    /** The service that exists for as long as the resource does. */
    public static ServiceName serviceName(JmsResource kind, String name) {
        return ServiceName.of(Subsystem.NAME, kind.type(), name);
    }
}
