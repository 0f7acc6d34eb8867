package dev.parley.amqp.message;

import dev.parley.jms.ParleyQueue;
import dev.parley.jms.ParleyTopic;
import dev.parley.jms.destination.DestinationFactory;
import dev.parley.jms.destination.Destinations;
import dev.parley.jms.destination.Temporary;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.Queue;
import java.util.Arrays;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.messaging.Terminus;
import org.jspecify.annotations.Nullable;

/** An AMQP address is the name of a JMS destination. A capability, an annotation or a prefix says that it is a topic's. */
public final class Addresses {
    /** For the clients that cannot easily give a capability. */
    private static final String TOPIC_PREFIX = "topic://";

    static final DestinationFactory DESTINATIONS = new DestinationFactory(ParleyQueue::new, ParleyTopic::new, null);

    private static final byte TOPIC = 1;
    private static final byte TEMPORARY = 2;

    private Addresses() {}

    public static Destination of(Terminus terminus) throws InvalidDestinationException {
        return of(Destinations.requireName(terminus.getAddress()), isTopic(terminus));
    }

    public static boolean isTopic(Terminus terminus) {
        return has(terminus.getCapabilities(), "topic") || has(terminus.getCapabilities(), "temporary-topic");
    }

    public static boolean has(Symbol @Nullable [] capabilities, String name) {
        return capabilities != null && Arrays.asList(capabilities).contains(Symbol.valueOf(name));
    }

    /** {@code type} is the annotation that goes with the address. */
    static Destination of(String address, @Nullable Object type) {
        return of(address, type instanceof Number code && (code.intValue() & TOPIC) != 0);
    }

    static Destination decode(String stored) {
        return DESTINATIONS.decode(stored);
    }

    /** The annotation for a destination's type. */
    static byte typeOf(Destination destination) {
        return (byte) ((destination instanceof Queue ? 0 : TOPIC) | (destination instanceof Temporary ? TEMPORARY : 0));
    }

    private static Destination of(String address, boolean topic) {
        if (address.startsWith(TOPIC_PREFIX)) {
            return DESTINATIONS.topic(address.substring(TOPIC_PREFIX.length()));
        }
        return topic || Temporary.namesTopic(address) ? DESTINATIONS.topic(address) : DESTINATIONS.queue(address);
    }
}
