package dev.parley.wildfly.extension.install;

import dev.parley.wildfly.extension.model.ArtemisLeftovers;
import dev.parley.wildfly.extension.model.SettingAttributes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.controller.PathAddress;
import org.jboss.as.controller.operations.common.Util;
import org.jboss.dmr.ModelNode;

/** Takes an embedded Artemis server out of the configuration. Its journal is not touched. */
record ArtemisServer(Node server, Changes changes) {
    /** Carried over elsewhere, or of no meaning without Artemis. */
    private static final Set<String> UNREMARKABLE = Set.of(
            "jms-queue",
            "jms-topic",
            "address-setting",
            ArtemisFactories.PLAIN,
            ArtemisFactories.POOLED,
            "path",
            "in-vm-connector",
            "in-vm-acceptor",
            "http-connector",
            "remote-connector",
            "connector");

    private static final String NO_CLIENTS = "Artemis's remote clients cannot connect to Parley.";
    private static final String NO_CLUSTER =
            "each server now has a store of its own. Give them all one PostgreSQL store to share their queues.";
    private static final Map<String, String> REASONS = Map.of(
            "http-acceptor", NO_CLIENTS,
            "remote-acceptor", NO_CLIENTS,
            "acceptor", NO_CLIENTS,
            "cluster-connection", NO_CLUSTER,
            "ha-policy", NO_CLUSTER,
            "security-setting",
                    "the server's applications may use every destination, unless Parley's require-user is set.",
            "divert", "Parley has no diverts, so these messages stay in the destination to which they were sent.",
            "bridge", "Parley has no core bridges, so these messages stay in their queue. Use a jms-bridge.",
            "queue", "Parley has no core queues. Add a jms-queue, or subscribe to the topic.");

    /** The one that applications use by default, if there is any. */
    static Optional<Node> find(Node root) throws OperationFailedException {
        List<Node> servers = root.subsystem("messaging-activemq").stream()
                .flatMap(artemis -> artemis.children("server").stream())
                .filter(server -> !server.address().equals(ArtemisLeftovers.SERVER))
                .toList();
        if (servers.size() <= 1) {
            return servers.stream().findAny();
        }
        return Optional.of(servers.stream()
                .filter(server -> server.name().equals("default"))
                .findAny()
                .orElseThrow(() -> new OperationFailedException(
                        "Artemis has the servers %s, and Parley cannot tell which to replace. Name one default, or install Parley beside Artemis."
                                .formatted(servers))));
    }

    void remove() {
        changes.run("artemis", Util.createRemoveOperation(server.address()), server.addAll());
        if (!server.attributes().isEmpty()) {
            changes.leaveOut(server + " " + String.join(", ", server.attributes()), "these are Artemis's own.");
        }
        server.children().stream()
                .filter(child -> !UNREMARKABLE.contains(child.type()))
                .forEach(child ->
                        changes.leaveOut(child, REASONS.getOrDefault(child.type(), "Parley has nothing like it.")));
        if (mayHoldMessages()) {
            addLeftovers();
            changes.say(
                    "Artemis has run here, so messages may wait in its journal. Move them before you start the server: "
                            + ArtemisLeftovers.COMMAND);
        } else {
            changes.set(
                    SettingAttributes.ARTEMIS_JOURNAL.getName(),
                    new ModelNode("${jboss.server.data.dir}/activemq/journal"));
            changes.say("Artemis has no journal in %s, so there are no messages to move."
                    .formatted(System.getProperty("jboss.server.data.dir")));
        }
    }

    /** A journal in another place than the default is taken to have messages, as that place can depend on how the server is started. */
    private boolean mayHoldMessages() {

        return server.has("journal-datasource")
                || server.children("path").stream().anyMatch(path -> path.name().equals("journal-directory"))
                || Files.exists(Path.of(System.getProperty("jboss.server.data.dir"), "activemq", "journal"));
    }

    private void addLeftovers() {
        PathAddress address = ArtemisLeftovers.SERVER;
        ModelNode add = server.addAt(address);
        add.get("security-enabled").set(false);
        changes.run(add);
        server.children("path").forEach(path -> changes.run(path.addAt(address.append("path", path.name()))));
        for (Node setting : server.children("address-setting")) {
            changes.run(keepingMessages(setting.addAt(address.append("address-setting", setting.name()))));
        }
        if (server.child("address-setting", "#").isEmpty()) {
            changes.run(keepingMessages(Util.createAddOperation(address.append("address-setting", "#"))));
        }
        addQueuesOfSettings();
        for (String type : List.of("in-vm-acceptor", "in-vm-connector")) {
            ModelNode transport = Util.createAddOperation(address.append(type, "in-vm"));
            // Clear of the ids that people give their servers, which count from 0.
            transport.get("server-id").set(4022);
            changes.run(transport);
        }
        ModelNode factory = Util.createAddOperation(address.append(ArtemisFactories.POOLED, "parley-move"));
        factory.get("entries").add(ArtemisLeftovers.FACTORY);
        factory.get("connectors").add("in-vm");
        factory.get("transaction").set("xa");
        changes.run(factory);
    }

    /** The journal has them anyway, but the server would warn at each boot that expired and dead messages are lost. */
    private void addQueuesOfSettings() {
        List<String> addresses = server.children("address-setting").stream()
                .flatMap(setting -> Stream.of(setting.get("expiry-address"), setting.get("dead-letter-address")))
                .map(ModelNode::asString)
                .toList();
        for (Node queue : server.children("jms-queue")) {
            if (addresses.contains("jms.queue." + queue.name())) {
                ModelNode add = queue.addAt(ArtemisLeftovers.SERVER.append("jms-queue", queue.name()));
                add.get("entries").setEmptyList().add("java:/parley/move/queue/" + queue.name());
                add.get("legacy-entries").clear();
                changes.run(add);
            }
        }
    }

    /** A batch of the move that is rolled back must return to the head of its queue, however often that happens. */
    private static ModelNode keepingMessages(ModelNode addSetting) {
        addSetting.get("max-delivery-attempts").set(-1);
        addSetting.get("redelivery-delay").set(0);
        addSetting.get("slow-consumer-threshold").set(-1);
        addSetting.get("auto-delete-queues").set(false);
        addSetting.get("auto-delete-created-queues").set(false);
        return addSetting;
    }
}
