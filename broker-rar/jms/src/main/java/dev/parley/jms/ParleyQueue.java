package dev.parley.jms;

import static java.util.Objects.requireNonNull;

import dev.parley.jms.destination.DestinationReferences;
import jakarta.jms.Queue;
import java.io.Serializable;
import javax.naming.Reference;
import javax.naming.Referenceable;
import org.jspecify.annotations.Nullable;

/**
 * A JMS queue, as a JavaBean that a server can create and JNDI can hold.
 *
 * <p>Its name is that of a service, or one of {@code <service>?from=<service>&contract=<contract>}, {@code dialog:<handle>} and {@code broker-queue:<queue>}.
 */
public final class ParleyQueue implements Queue, Serializable, Referenceable {
    private static final long serialVersionUID = 1L;

    private String name;

    /** A queue that is still to be given its name. */
    public ParleyQueue() {
        this("");
    }

    /** The queue of this name. Nothing is created in the broker until it is used. */
    public ParleyQueue(String name) {
        this.name = requireNonNull(name, "name");
    }

    /** The name; empty until one is set. */
    public String getName() {
        return name;
    }

    /** Sets the name, before the queue is first used. */
    public void setName(String name) {
        this.name = requireNonNull(name, "name");
    }

    @Override
    public String getQueueName() {
        return name;
    }

    @Override
    public Reference getReference() {
        return DestinationReferences.to(ParleyQueue.class, name);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ParleyQueue that && name.equals(that.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
