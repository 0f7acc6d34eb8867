package dev.parley.wildfly.extension.install;

import dev.parley.wildfly.extension.model.JmsAttributes;
import dev.parley.wildfly.extension.model.JmsResource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jboss.as.controller.AttributeDefinition;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.dmr.ModelNode;

/**
 * Carries the queues and topics of an Artemis server over. One that would behave differently gets no JNDI name, so that its application
 * fails to deploy and does not get wrong messages.
 */
final class ArtemisDestinations {
    /** An address setting has these under the same names. */
    private static final List<AttributeDefinition> REDELIVERY = List.of(
            JmsAttributes.MAX_DELIVERY_ATTEMPTS, JmsAttributes.REDELIVERY_DELAY, JmsAttributes.MAX_REDELIVERY_DELAY);

    private static final Set<String> AUTO_CREATE = Set.of("auto-create-queues", "auto-create-jms-queues");

    private final Node server;
    private final AddressSettings settings;
    private final Bindings bindings;
    private final Changes changes;

    ArtemisDestinations(Node server, Bindings bindings, Changes changes) {
        this.server = server;
        this.bindings = bindings;
        this.changes = changes;
        settings = new AddressSettings(server.children("address-setting"));
    }

    void carry() throws OperationFailedException {
        for (Node queue : server.children(JmsResource.QUEUE.type())) {
            carry(JmsResource.QUEUE, queue, redelivery("jms.queue." + queue.name()));
        }
        for (Node topic : server.children(JmsResource.TOPIC.type())) {
            carry(JmsResource.TOPIC, topic, new ModelNode());
        }
        carryDefaults();
        settings.all().forEach(this::report);
    }

    /** Whether Artemis creates any queue that nothing defines. By default it refuses one. */
    boolean createsQueues() {
        return settings.all().stream()
                .anyMatch(setting -> AUTO_CREATE.stream().anyMatch(name -> isOn(setting.get(name))));
    }

    private void carry(JmsResource kind, Node destination, ModelNode attributes) throws OperationFailedException {
        Optional<String> obstacle = obstacle(kind, destination);
        if (obstacle.isPresent()) {
            changes.leaveOut(destination, obstacle.get() + " Its JNDI names are not bound.");
            return;
        }
        bindings.add(kind, destination.name(), destination.texts("entries"), attributes);
        if (destination.has("legacy-entries")) {
            changes.leaveOut(destination + " legacy-entries", "Parley has no HornetQ clients.");
        }
    }

    /** Artemis redelivers at once by default, and applications with one consumer rely on the order that this keeps. */
    private void carryDefaults() {
        ModelNode defaults = redelivery("jms.queue.#");
        ModelNode delay = defaults.get(JmsAttributes.REDELIVERY_DELAY.getName());
        if (!delay.isDefined()) {
            delay.set(0);
            changes.say(
                    "A failed JMS message comes again at once, as it did from Artemis. The attribute redelivery-delay changes that.");
        }
        defaults.asPropertyList().forEach(attribute -> changes.set(attribute.getName(), attribute.getValue()));
    }

    private Optional<String> obstacle(JmsResource kind, Node destination) {
        if (AddressSettings.hasWildcard(destination.name())) {
            return Optional.of("Parley has no wildcards.");
        }
        if (destination.has("selector")) {
            return Optional.of("a queue of Parley's has no selector. Give it to the consumers.");
        }
        String address = kind.type().replace('-', '.') + "." + destination.name();
        return settings.deciding(address, "last-value-queue")
                .filter(setting -> isOn(setting.get("last-value-queue")))
                .map(setting -> "Parley has no last-value queues.");
    }

    private ModelNode redelivery(String address) {
        ModelNode attributes = new ModelNode();
        for (AttributeDefinition attribute : REDELIVERY) {
            String name = attribute.getName();
            settings.deciding(address, name)
                    .ifPresent(setting -> attributes.get(name).set(setting.get(name)));
        }
        // Artemis's -1 is for no limit.
        String attempts = JmsAttributes.MAX_DELIVERY_ATTEMPTS.getName();
        if (attributes.hasDefined(attempts)
                && attributes.get(attempts).asString().equals("-1")) {
            attributes.get(attempts).set(Integer.MAX_VALUE);
        }
        return attributes;
    }

    private void report(Node setting) {
        List<String> redelivery =
                REDELIVERY.stream().map(AttributeDefinition::getName).toList();
        List<String> rest = new ArrayList<>();
        for (String attribute : setting.attributes()) {
            if (attribute.equals("expiry-address")) {
                if (!setting.get(attribute).asString().equals("jms.queue.ExpiryQueue")) {
                    changes.leaveOut(
                            setting + " " + attribute,
                            "all of Parley's expired messages go to the queue ExpiryQueue, if there is one.");
                }
            } else if (attribute.equals("dead-letter-address")) {
                if (!setting.get(attribute).asString().equals("jms.queue.DLQ")) {
                    changes.leaveOut(setting + " " + attribute, "all of Parley's dead letters go to the queue DLQ.");
                }
            } else if (!redelivery.contains(attribute) && !AUTO_CREATE.contains(attribute)) {
                rest.add(attribute);
            }
        }
        if (redelivery.stream().anyMatch(setting::has)
                && !isConfiguredQueue(setting.name())
                && !AddressSettings.matches(setting.name(), "jms.queue.#")) {
            changes.leaveOut(
                    setting + " redelivery",
                    "only the queues of the configuration have it. Use ALTER QUEUE for those that applications define.");
        }
        if (!rest.isEmpty()) {
            changes.leaveOut(setting + " " + String.join(", ", rest), "Parley has no such setting.");
        }
    }

    private boolean isConfiguredQueue(String address) {
        return server.children(JmsResource.QUEUE.type()).stream()
                .anyMatch(queue -> address.equals("jms.queue." + queue.name()));
    }

    /** An expression may be true. */
    private static boolean isOn(ModelNode flag) {
        return flag.isDefined() && !flag.asString().equalsIgnoreCase("false");
    }
}
