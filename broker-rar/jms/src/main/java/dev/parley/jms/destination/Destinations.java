package dev.parley.jms.destination;

import dev.parley.jms.ParleyQueue;
import dev.parley.jms.ParleyTopic;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import org.jspecify.annotations.Nullable;

/** Destinations by name, and as the text that a message's headers hold. That text is a stored format. */
public final class Destinations {
    private static final String QUEUE = "queue:";
    private static final String TOPIC = "topic:";

    private Destinations() {}

    public static Queue queue(String name, Temporary.@Nullable Owner owner) {
        return Temporary.namesQueue(name) ? new Temporary.OfQueue(name, owner) : new ParleyQueue(name);
    }

    public static Topic topic(String name, Temporary.@Nullable Owner owner) {
        return Temporary.namesTopic(name) ? new Temporary.OfTopic(name, owner) : new ParleyTopic(name);
    }

    /** Another provider's queue or topic stands for ours of the same name. */
    public static String nameOf(@Nullable Destination destination) throws JMSException {
        if (destination instanceof Queue queue) {
            return requireName(queue.getQueueName());
        }
        if (destination instanceof Topic topic) {
            return requireName(topic.getTopicName());
        }
        throw new InvalidDestinationException("The destination is " + destination + ". Give a Queue or a Topic.");
    }

    public static String requireName(@Nullable String name) throws InvalidDestinationException {
        if (name == null || name.isBlank()) {
            throw new InvalidDestinationException("The destination has no name. Give it one.");
        }
        return name;
    }

    public static String encode(Destination destination) throws JMSException {
        return (destination instanceof Queue ? QUEUE : TOPIC) + nameOf(destination);
    }

    /** A bare name, as a native sender may give, is a queue's. */
    public static Destination decode(String text, Temporary.@Nullable Owner owner) {
        return text.startsWith(TOPIC)
                ? topic(text.substring(TOPIC.length()), owner)
                : queue(text.startsWith(QUEUE) ? text.substring(QUEUE.length()) : text, owner);
    }
}
