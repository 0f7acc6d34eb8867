package dev.parley.jms.destination;

import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import org.jspecify.annotations.Nullable;

/** The names of destinations, and the text for one in a message's headers. That text is a stored format. */
public final class Destinations {
    static final String QUEUE = "queue:";
    static final String TOPIC = "topic:";

    private static final String UNNAMED_OBJECT = "Set its property 'name'. In a @JMSDestinationDefinition, write"
            + " properties = \"name=...\", as WildFly does not pass destinationName on.";

    private Destinations() {}

    /** The destination's name. Another provider's queue or topic is accepted, and means Parley's of that name. */
    public static String nameOf(@Nullable Destination destination) throws JMSException {
        if (destination instanceof Queue queue) {
            return requireName(queue.getQueueName(), UNNAMED_OBJECT);
        }
        if (destination instanceof Topic topic) {
            return requireName(topic.getTopicName(), UNNAMED_OBJECT);
        }
        throw new InvalidDestinationException("The destination is " + destination + ". Give a Queue or a Topic.");
    }

    public static String requireName(@Nullable String name) throws InvalidDestinationException {
        return requireName(name, "Give it one.");
    }

    private static String requireName(@Nullable String name, String remedy) throws InvalidDestinationException {
        if (name == null || name.isBlank()) {
            throw new InvalidDestinationException("The destination has no name. " + remedy);
        }
        return name;
    }

    public static String encode(Destination destination) throws JMSException {
        return (destination instanceof Queue ? QUEUE : TOPIC) + nameOf(destination);
    }
}
