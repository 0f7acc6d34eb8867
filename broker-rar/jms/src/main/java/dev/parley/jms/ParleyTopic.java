package dev.parley.jms;

import static java.util.Objects.requireNonNull;

import dev.parley.jms.destination.DestinationReferences;
import jakarta.jms.Topic;
import java.io.Serializable;
import javax.naming.Reference;
import javax.naming.Referenceable;
import org.jspecify.annotations.Nullable;

/** A JMS topic, as a JavaBean that a server can create and JNDI can hold. A topic needs no definition in the broker. */
public final class ParleyTopic implements Topic, Serializable, Referenceable {
    private static final long serialVersionUID = 1L;

    private String name;

    /** A topic that is still to be given its name. */
    public ParleyTopic() {
        this("");
    }

    /** The topic of this name, which is case-sensitive. */
    public ParleyTopic(String name) {
        this.name = requireNonNull(name, "name");
    }

    /** The name; empty until one is set. */
    public String getName() {
        return name;
    }

    /** Sets the name, before the topic is first used. */
    public void setName(String name) {
        this.name = requireNonNull(name, "name");
    }

    @Override
    public String getTopicName() {
        return name;
    }

    @Override
    public Reference getReference() {
        return DestinationReferences.to(ParleyTopic.class, name);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ParleyTopic that && name.equals(that.name);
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
