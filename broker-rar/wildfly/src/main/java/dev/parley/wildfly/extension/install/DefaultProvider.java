package dev.parley.wildfly.extension.install;

import dev.parley.wildfly.extension.model.ArtemisLeftovers;
import dev.parley.wildfly.extension.model.JmsAttributes;
import dev.parley.wildfly.extension.model.JmsResource;
import dev.parley.wildfly.extension.model.SettingAttributes;
import dev.parley.wildfly.extension.model.Subsystem;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.controller.PathAddress;
import org.jboss.as.controller.operations.common.Util;
import org.jboss.dmr.ModelNode;

/** Makes Parley the provider of the applications that name none. */
record DefaultProvider(Node root, Changes changes) {
    private static final String DEFAULT_FACTORY = "java:jboss/DefaultJMSConnectionFactory";
    private static final String MESSAGING_EXTENSION = "org.wildfly.extension.messaging-activemq";

    /** {@code wasInUse} says whether applications may already rely on Parley's own defaults. */
    void install(boolean wasInUse) throws OperationFailedException {
        Optional<Node> artemis = ArtemisServer.find(root);
        Bindings bindings = new Bindings(stayingBindings(artemis), changes);
        changes.set(SettingAttributes.DEFAULT_PROVIDER.getName(), ModelNode.TRUE);
        if (artemis.isPresent()) {
            replace(artemis.get(), bindings, wasInUse);
        } else {
            addMessagingSubsystem();
        }
        bindings.ensure(
                JmsResource.CONNECTION_FACTORY, "JmsXA", List.of("java:/JmsXA", DEFAULT_FACTORY), new ModelNode());
        ModelNode plain = new ModelNode();
        plain.get(JmsAttributes.TRANSACTIONAL.getName()).set(false);
        bindings.ensure(JmsResource.CONNECTION_FACTORY, "ConnectionFactory", List.of("java:/ConnectionFactory"), plain);
        bindings.ensure(JmsResource.QUEUE, "DLQ", List.of("java:/jms/queue/DLQ"), new ModelNode());
        root.subsystem("ee")
                .flatMap(ee -> ee.child("service", "default-bindings"))
                .filter(defaults -> !defaults.has("jms-connection-factory")
                        || !bindings.isParleys(
                                defaults.get("jms-connection-factory").asString()))
                .ifPresent(
                        defaults -> changes.write(defaults, "jms-connection-factory", new ModelNode(DEFAULT_FACTORY)));
        root.subsystem("ejb3").ifPresent(ejb -> takeBeans(ejb, changes));
        changes.say("Its queues, topics and factories: " + String.join(", ", bindings.added()) + ".");
    }

    /** Has the message-driven beans that name no adapter go to Parley. */
    static void takeBeans(Node ejb, Changes changes) {
        changes.write(ejb, "default-resource-adapter-name", new ModelNode(Subsystem.ADAPTER));
        if (!ejb.has("default-mdb-instance-pool")) {
            ejb.child("strict-max-bean-instance-pool", "mdb-strict-max-pool")
                    .ifPresent(pool -> changes.write(ejb, "default-mdb-instance-pool", new ModelNode(pool.name())));
        }
    }

    private void replace(Node artemis, Bindings bindings, boolean wasInUse) throws OperationFailedException {
        new ArtemisFactories(root, artemis, bindings, changes).carry();
        ArtemisDestinations destinations = new ArtemisDestinations(artemis, bindings, changes);
        destinations.carry();
        new ArtemisServer(artemis, changes).remove();
        if (!wasInUse && !destinations.createsQueues()) {
            changes.set("auto-create", ModelNode.FALSE);
            changes.say(
                    "A queue that nothing defines is refused, as it was by Artemis. The attribute auto-create changes that.");
        }
    }

    /** WildFly injects a JMSContext only if it has this subsystem. It needs no Artemis server. */
    private void addMessagingSubsystem() {
        if (root.child("extension", MESSAGING_EXTENSION).isEmpty()) {
            add(PathAddress.pathAddress("extension", MESSAGING_EXTENSION));
        }
        if (root.subsystem("messaging-activemq").isEmpty()) {
            add(ArtemisLeftovers.SUBSYSTEM);
        }
    }

    private void add(PathAddress address) {
        changes.run(
                address.toCLIStyleString(),
                Util.createAddOperation(address),
                List.of(Util.createRemoveOperation(address)));
    }

    private List<Node> stayingBindings(Optional<Node> replaced) {
        return Stream.of("messaging-activemq", "naming", Subsystem.NAME)
                .flatMap(name -> root.subsystem(name).stream())
                .flatMap(subsystem -> subsystem.children().stream())
                .filter(child -> replaced.isEmpty()
                        || !child.address().equals(replaced.get().address()))
                .flatMap(child -> Stream.concat(Stream.of(child), child.children().stream()))
                .toList();
    }
}
