package dev.parley.wildfly.extension.model;

import java.util.List;
import org.jboss.as.controller.AttributeDefinition;
import org.jboss.as.controller.PathAddress;
import org.jboss.as.controller.PathElement;

/** What the configuration can bind in JNDI. The names are those of Artemis's subsystem. */
public enum JmsResource {
    QUEUE(
            "jms-queue",
            JmsAttributes.ENTRIES,
            JmsAttributes.MAX_DELIVERY_ATTEMPTS,
            JmsAttributes.REDELIVERY_DELAY,
            JmsAttributes.MAX_REDELIVERY_DELAY),
    TOPIC("jms-topic", JmsAttributes.ENTRIES),
    CONNECTION_FACTORY(
            "connection-factory", JmsAttributes.ENTRIES, JmsAttributes.TRANSACTIONAL, JmsAttributes.CLIENT_ID);

    private final String type;

    @SuppressWarnings("ImmutableEnumChecker") // Neither the list nor a definition changes.
    private final List<AttributeDefinition> attributes;

    JmsResource(String type, AttributeDefinition... attributes) {
        this.type = type;
        this.attributes = List.of(attributes);
    }

    public String type() {
        return type;
    }

    public PathElement path() {
        return PathElement.pathElement(type);
    }

    public PathAddress address(String name) {
        return Subsystem.ADDRESS.append(type, name);
    }

    public List<AttributeDefinition> attributes() {
        return attributes;
    }
}
