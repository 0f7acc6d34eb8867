package dev.parley.jms.destination;

import jakarta.jms.Destination;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes the destination object for a name. Its classes are passed in, since they lie in the API's package, which depends
 * on this one.
 *
 * @param owner the connection through which a temporary destination is deleted; null if there is none
 */
public record DestinationFactory(
        Function<String, Queue> queues, Function<String, Topic> topics, Temporary.@Nullable Owner owner) {

    public DestinationFactory ownedBy(Temporary.Owner connection) {
        return new DestinationFactory(queues, topics, connection);
    }

    public Queue queue(String name) {
        return Temporary.namesQueue(name) ? new Temporary.OfQueue(name, owner) : queues.apply(name);
    }

    public Topic topic(String name) {
        return Temporary.namesTopic(name) ? new Temporary.OfTopic(name, owner) : topics.apply(name);
    }

    /** Reads what {@link Destinations#encode} wrote. A name with no prefix, as a dialog's sender may give, is a queue. */
    public Destination decode(String text) {
        return text.startsWith(Destinations.TOPIC)
                ? topic(text.substring(Destinations.TOPIC.length()))
                : queue(text.startsWith(Destinations.QUEUE) ? text.substring(Destinations.QUEUE.length()) : text);
    }
}
