package dev.parley.wildfly.extension.operations;

import dev.parley.wildfly.spi.BrokerManagement;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jboss.as.controller.PathAddress;
import org.jboss.as.controller.PathElement;
import org.jboss.as.controller.registry.DelegatingResource;
import org.jboss.as.controller.registry.PlaceholderResource;
import org.jboss.as.controller.registry.Resource;
import org.jspecify.annotations.Nullable;

/**
 * The subsystem's configuration, with a child for each of the broker's queues. The server lists the children whenever it writes
 * its configuration, so their names come from memory and never from the store.
 */
final class SubsystemResource extends DelegatingResource {
    static final String QUEUE = "queue";

    private final Resource configuration;

    SubsystemResource(Resource configuration) {
        super(configuration);
        this.configuration = configuration;
    }

    @Override
    public Set<String> getChildTypes() {
        Set<String> types = new LinkedHashSet<>(super.getChildTypes());
        types.add(QUEUE);
        return types;
    }

    @Override
    public Set<String> getChildrenNames(String type) {
        return type.equals(QUEUE)
                ? RunningAdapter.find().map(BrokerManagement::queueNames).orElse(Set.of())
                : super.getChildrenNames(type);
    }

    @Override
    public Set<ResourceEntry> getChildren(String type) {
        if (!type.equals(QUEUE)) {
            return super.getChildren(type);
        }
        Set<ResourceEntry> queues = new LinkedHashSet<>();
        getChildrenNames(type)
                .forEach(name -> queues.add(new PlaceholderResource.PlaceholderResourceEntry(type, name)));
        return queues;
    }

    @Override
    public boolean hasChildren(String type) {
        return type.equals(QUEUE) ? !getChildrenNames(type).isEmpty() : super.hasChildren(type);
    }

    @Override
    public boolean hasChild(PathElement child) {
        return isQueue(child) ? getChildrenNames(QUEUE).contains(child.getValue()) : super.hasChild(child);
    }

    @Override
    public @Nullable Resource getChild(PathElement child) {
        if (isQueue(child)) {
            return hasChild(child) ? PlaceholderResource.INSTANCE : null;
        }
        return super.getChild(child);
    }

    @Override
    public Resource requireChild(PathElement child) {
        // The configuration has no queue, so it gives the server's usual error for one that is missing.
        return isQueue(child) && hasChild(child) ? PlaceholderResource.INSTANCE : super.requireChild(child);
    }

    @Override
    public Resource navigate(PathAddress address) {
        return Resource.Tools.navigate(this, address);
    }

    @Override
    public Resource clone() {
        return new SubsystemResource(configuration.clone());
    }

    private static boolean isQueue(PathElement child) {
        return child.getKey().equals(QUEUE);
    }
}
