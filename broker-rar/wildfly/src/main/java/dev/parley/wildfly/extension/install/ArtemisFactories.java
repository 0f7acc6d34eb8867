package dev.parley.wildfly.extension.install;

import dev.parley.wildfly.extension.model.JmsAttributes;
import dev.parley.wildfly.extension.model.JmsResource;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.dmr.ModelNode;

/** Carries the connection factories of an Artemis server over. */
record ArtemisFactories(Node root, Node server, Bindings bindings, Changes changes) {
    static final String PLAIN = "connection-factory";
    static final String POOLED = "pooled-connection-factory";

    private static final Set<String> CARRIED = Set.of("entries", "connectors", "transaction", "client-id");

    void carry() throws OperationFailedException {
        for (Node factory : server.children(PLAIN)) {
            carry(factory, false);
        }
        for (Node factory : server.children(POOLED)) {
            carry(factory, !factory.get("transaction").asString().equals("none"));
        }
    }

    private void carry(Node factory, boolean transactional) throws OperationFailedException {
        if (factory.has("discovery-group")
                || factory.texts("connectors").stream().anyMatch(this::leadsElsewhere)) {
            throw new OperationFailedException(
                    ("Artemis's %s connects to another broker, and would go with the server that Parley replaces. Move it to the"
                                    + " level of the subsystem messaging-activemq, or install Parley beside Artemis.")
                            .formatted(factory));
        }
        List<String> local = factory.texts("entries").stream()
                .filter(entry -> !entry.contains("jboss/exported/"))
                .toList();
        if (local.size() < factory.texts("entries").size()) {
            changes.leaveOut(
                    factory,
                    "Artemis's remote clients cannot connect to Parley. The exported JNDI names are not bound.");
        }
        if (local.isEmpty()) {
            return;
        }
        ModelNode attributes = new ModelNode();
        attributes.get(JmsAttributes.TRANSACTIONAL.getName()).set(transactional);
        attributes.get(JmsAttributes.CLIENT_ID.getName()).set(factory.get("client-id"));
        bindings.add(JmsResource.CONNECTION_FACTORY, factory.name(), local, attributes);
        List<String> rest = factory.attributes().stream()
                .filter(attribute -> !CARRIED.contains(attribute))
                .toList();
        if (!rest.isEmpty()) {
            changes.leaveOut(factory + " " + String.join(", ", rest), "Parley's factories have no such setting.");
        }
    }

    /** A connector to this server is in-vm, or names one of the server's own sockets. */
    private boolean leadsElsewhere(String name) {
        return server.child("in-vm-connector", name).isEmpty()
                && Stream.of("http-connector", "remote-connector", "connector")
                        .flatMap(type -> server.child(type, name).stream())
                        .map(connector -> connector.get("socket-binding").asString())
                        .noneMatch(socket -> root.children("socket-binding-group").stream()
                                .anyMatch(group ->
                                        group.child("socket-binding", socket).isPresent()));
    }
}
