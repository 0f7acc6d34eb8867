package dev.parley.wildfly.extension.install;

import dev.parley.wildfly.extension.model.JmsAttributes;
import dev.parley.wildfly.extension.model.JmsResource;
import dev.parley.wildfly.extension.model.Subsystem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.controller.PathAddress;
import org.jboss.as.controller.operations.common.Util;
import org.jboss.as.naming.deployment.ContextNames;
import org.jboss.dmr.ModelNode;
import org.jboss.msc.service.ServiceName;

/** Adds the subsystem's queues, topics and factories. A JNDI name that was bound twice would fail the next boot, so that is refused here. */
final class Bindings {
    private final Changes changes;
    private final Set<PathAddress> resources = new HashSet<>();
    private final Map<ServiceName, PathAddress> owners = new HashMap<>();
    private final List<String> added = new ArrayList<>();

    /** {@code staying} are the resources that bind JNDI names, and are in the configuration after the install too. */
    Bindings(List<Node> staying, Changes changes) {
        this.changes = changes;
        for (Node node : staying) {
            resources.add(node.address());
            List<String> names = node.type().equals("binding") ? List.of(node.name()) : node.texts("entries");
            names.forEach(name -> owners.put(binder(name), node.address()));
        }
    }

    void add(JmsResource kind, String name, List<String> entries, ModelNode attributes)
            throws OperationFailedException {
        PathAddress address = kind.address(name);
        for (String entry : entries) {
            PathAddress owner = owners.putIfAbsent(binder(entry), address);
            if (owner != null && !owner.equals(address)) {
                throw taken("the JNDI name " + entry, owner);
            }
        }
        if (!resources.add(address)) {
            throw taken("the name " + name, address);
        }
        ModelNode add = Util.createAddOperation(address);
        attributes
                .asPropertyListOrEmpty()
                .forEach(attribute -> add.get(attribute.getName()).set(attribute.getValue()));
        entries.forEach(add.get(JmsAttributes.ENTRIES.getName())::add);
        changes.run(add);
        added.add(name);
    }

    /** Adds a resource for those of the entries that the subsystem does not bind yet. */
    void ensure(JmsResource kind, String name, List<String> entries, ModelNode attributes)
            throws OperationFailedException {
        List<String> missing =
                entries.stream().filter(entry -> !isParleys(entry)).toList();
        if (!missing.isEmpty()) {
            add(kind, resources.contains(kind.address(name)) ? name + "-default" : name, missing, attributes);
        }
    }

    boolean isParleys(String entry) {
        PathAddress owner = owners.get(binder(entry));
        return owner != null && owner.getElement(0).equals(Subsystem.PATH);
    }

    List<String> added() {
        return added;
    }

    /** One JNDI name has several spellings, and one service. */
    private static ServiceName binder(String entry) {
        return ContextNames.bindInfoFor(entry).getBinderServiceName();
    }

    private static OperationFailedException taken(String what, PathAddress owner) {
        return new OperationFailedException(
                "Parley needs %s, which %s has. Change that resource, or install Parley beside Artemis."
                        .formatted(what, owner.toCLIStyleString()));
    }
}
