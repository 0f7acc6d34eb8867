package dev.parley.wildfly.extension.install;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jboss.as.controller.PathAddress;
import org.jboss.as.controller.PathElement;
import org.jboss.as.controller.operations.common.Util;
import org.jboss.as.controller.registry.Resource;
import org.jboss.dmr.ModelNode;
import org.jboss.dmr.Property;

/** A resource of the configuration, as it was before the install changed anything. */
record Node(PathAddress address, Resource resource) {
    String type() {
        return address.getLastElement().getKey();
    }

    String name() {
        return address.getLastElement().getValue();
    }

    Optional<Node> child(String type, String name) {
        PathElement path = PathElement.pathElement(type, name);
        return Optional.ofNullable(resource.getChild(path)).map(child -> new Node(address.append(path), child));
    }

    Optional<Node> subsystem(String name) {
        return child("subsystem", name);
    }

    List<Node> children(String type) {
        return resource.getChildren(type).stream()
                .filter(child -> !child.isRuntime() && !child.isProxy())
                .map(child -> new Node(address.append(child.getPathElement()), child))
                // Artemis adds an empty resource for each directory that the file does not name.
                .filter(child -> !(type.equals("path") && child.attributes().isEmpty()))
                .toList();
    }

    List<Node> children() {
        return resource.getChildTypes().stream()
                .flatMap(type -> children(type).stream())
                .toList();
    }

    /** As it is written, with any expression in it. */
    ModelNode get(String attribute) {
        return has(attribute) ? resource.getModel().get(attribute).clone() : new ModelNode();
    }

    boolean has(String attribute) {
        return resource.getModel().hasDefined(attribute);
    }

    List<String> texts(String attribute) {
        return get(attribute).asListOrEmpty().stream().map(ModelNode::asString).toList();
    }

    /** Those that have a value. */
    List<String> attributes() {
        return resource.getModel().isDefined()
                ? resource.getModel().asPropertyList().stream()
                        .map(Property::getName)
                        .filter(this::has)
                        .toList()
                : List.of();
    }

    /** The operation that adds this resource, with none of its children, at another address. */
    ModelNode addAt(PathAddress other) {
        ModelNode add = Util.createAddOperation(other);
        attributes().forEach(attribute -> add.get(attribute).set(get(attribute)));
        return add;
    }

    /** The operations that add this resource again, with all below it. */
    List<ModelNode> addAll() {
        return Stream.concat(Stream.of(addAt(address)), children().stream().flatMap(child -> child.addAll().stream()))
                .toList();
    }

    @Override
    public String toString() {
        return type() + "=" + name();
    }
}
