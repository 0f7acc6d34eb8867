package dev.parley.wildfly.extension.operations;

import dev.parley.wildfly.extension.model.JmsResource;
import dev.parley.wildfly.extension.model.Subsystem;
import dev.parley.wildfly.spi.BrokerManagement;
import java.util.List;
import java.util.function.Function;
import org.jboss.as.controller.AttributeDefinition;
import org.jboss.as.controller.PathAddress;
import org.jboss.as.controller.PathElement;
import org.jboss.as.controller.SimpleAttributeDefinitionBuilder;
import org.jboss.as.controller.SimpleResourceDefinition;
import org.jboss.as.controller.StringListAttributeDefinition;
import org.jboss.as.controller.registry.ManagementResourceRegistration;
import org.jboss.dmr.ModelNode;
import org.jboss.dmr.ModelType;

/**
 * The broker's health and the figures of its queues. A figure that cannot be read is undefined.
 *
 * <p>They are not registered as metrics. The server's exporters would read those one by one, each with a read of the store.
 */
final class RuntimeAttributes {
    private interface Reader {
        ModelNode read(Readings readings, String resource);
    }

    private RuntimeAttributes() {}

    static void register(ManagementResourceRegistration subsystem) {
        add(
                subsystem,
                simple("health", ModelType.STRING),
                (readings, unused) -> new ModelNode(readings.health().status()));
        add(
                subsystem,
                new StringListAttributeDefinition.Builder("health-reasons")
                        .setRequired(false)
                        .setStorageRuntime()
                        .build(),
                (readings, unused) -> list(readings.health().reasons()));
        add(
                subsystem.getSubModel(PathAddress.pathAddress(JmsResource.QUEUE.path())),
                simple("message-count", ModelType.LONG),
                RuntimeAttributes::messageCount);
        registerQueue(subsystem.registerSubModel(new SimpleResourceDefinition(new SimpleResourceDefinition.Parameters(
                        PathElement.pathElement(SubsystemResource.QUEUE),
                        Subsystem.descriptions(RuntimeAttributes.class, SubsystemResource.QUEUE))
                .setRuntime()
                .setFeature(false))));
    }

    private static void registerQueue(ManagementResourceRegistration queue) {
        addFigure(queue, "qualified-name", ModelType.STRING, figures -> new ModelNode(figures.qualifiedName()));
        addFigure(queue, "enabled", ModelType.BOOLEAN, figures -> new ModelNode(figures.enabled()));
        addFigure(queue, "depth", ModelType.LONG, figures -> new ModelNode(figures.depth()));
        addFigure(queue, "delayed", ModelType.LONG, figures -> new ModelNode(figures.delayed()));
        addFigure(queue, "oldest-age-millis", ModelType.LONG, figures -> new ModelNode(figures.oldestAgeMillis()));
        addFigure(queue, "arrivals", ModelType.LONG, figures -> new ModelNode(figures.arrivals()));
        addFigure(queue, "bytes", ModelType.LONG, figures -> new ModelNode(figures.bytes()));
    }

    /** Artemis counts the scheduled messages too. */
    private static ModelNode messageCount(Readings readings, String name) {
        return readings.figures()
                .map(all -> all.ofJmsQueue(name)
                        .map(queue -> queue.depth() + queue.delayed())
                        .orElse(0L))
                .map(count -> new ModelNode(count.longValue()))
                .orElseGet(ModelNode::new);
    }

    private static void addFigure(
            ManagementResourceRegistration queue,
            String name,
            ModelType type,
            Function<BrokerManagement.QueueFigures, ModelNode> figure) {
        add(
                queue,
                simple(name, type),
                (readings, resource) -> readings.figures()
                        .flatMap(all -> all.ofQueue(resource))
                        .map(figure)
                        .orElseGet(ModelNode::new));
    }

    private static void add(ManagementResourceRegistration resource, AttributeDefinition attribute, Reader reader) {
        resource.registerReadOnlyAttribute(attribute, (context, operation) -> {
            // The server leaves it to the handler to refuse an address that has no resource.
            context.readResource(PathAddress.EMPTY_ADDRESS, false);
            context.getResult().set(reader.read(Readings.of(context), context.getCurrentAddressValue()));
        });
    }

    private static AttributeDefinition simple(String name, ModelType type) {
        return new SimpleAttributeDefinitionBuilder(name, type, true)
                .setStorageRuntime()
                .build();
    }

    private static ModelNode list(List<String> items) {
        ModelNode list = new ModelNode().setEmptyList();
        items.forEach(list::add);
        return list;
    }
}
