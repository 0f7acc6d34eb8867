package dev.parley.jms.destination;

import dev.parley.engine.catalog.object.Topic;
import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import java.io.Serializable;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A temporary queue or topic. Two objects with the same name are equal. Serialised destinations name this class, so it
 * cannot move.
 */
public abstract sealed class Temporary implements Destination, Serializable {
    private static final long serialVersionUID = 1L;
    private static final String QUEUE_PREFIX = "temporary-queue:";
    private static final String TOPIC_PREFIX = Topic.TEMPORARY_PREFIX;

    /** The connection that a destination may belong to. */
    public interface Owner {
        void delete(String name) throws JMSException;
    }

    private final String name;
    private final transient @Nullable Owner owner;

    private Temporary(String name, @Nullable Owner owner) {
        this.name = name;
        this.owner = owner;
    }

    public static OfQueue newQueue(Owner owner) {
        return new OfQueue(QUEUE_PREFIX + UUID.randomUUID(), owner);
    }

    public static OfTopic newTopic(Owner owner) {
        return new OfTopic(TOPIC_PREFIX + UUID.randomUUID(), owner);
    }

    public static boolean namesQueue(String name) {
        return name.startsWith(QUEUE_PREFIX);
    }

    public static boolean namesTopic(String name) {
        return name.startsWith(TOPIC_PREFIX);
    }

    public static IllegalStateException notOwned(String name) {
        return new IllegalStateException("'" + name + "' can be deleted only through the connection that made it.");
    }

    public final void delete() throws JMSException {
        if (owner == null) {
            throw notOwned(name);
        }
        owner.delete(name);
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof Temporary that && name.equals(that.name);
    }

    @Override
    public final int hashCode() {
        return name.hashCode();
    }

    @Override
    public final String toString() {
        return name;
    }

    /** A temporary queue. */
    public static final class OfQueue extends Temporary implements TemporaryQueue {
        private static final long serialVersionUID = 1L;

        OfQueue(String name, @Nullable Owner owner) {
            super(name, owner);
        }

        @Override
        public String getQueueName() {
            return toString();
        }
    }

    /** A temporary topic. */
    public static final class OfTopic extends Temporary implements TemporaryTopic {
        private static final long serialVersionUID = 1L;

        OfTopic(String name, @Nullable Owner owner) {
            super(name, owner);
        }

        @Override
        public String getTopicName() {
            return toString();
        }
    }
}
