package dev.parley.jms.destination;

import java.util.Optional;
import java.util.regex.Pattern;

/** The names of queues and topics that have a special meaning to Artemis. */
public final class ArtemisNames {

    public static final String QUEUE_PREFIX = "jms.queue.";
    public static final String TOPIC_PREFIX = "jms.topic.";

    private static final Pattern WILDCARD = Pattern.compile("(^|\\.)[*#](\\.|$)");
    private static final Pattern MANAGEMENT = Pattern.compile("activemq\\.(management|notifications)");
    private static final String AS_IT_IS = " If it is an ordinary name, turn the option 'literalNames' on.";

    private ArtemisNames() {}

    /** WildFly's Artemis keeps the queue Orders at the address jms.queue.Orders, and applications use both names. */
    public static DestinationAddress withoutPrefix(DestinationAddress address) {
        String prefix = address.isTopic() ? TOPIC_PREFIX : QUEUE_PREFIX;
        String name = address.name();
        return address.isPlain() && name.startsWith(prefix) && name.length() > prefix.length()
                ? new DestinationAddress(
                        address.kind(), name.substring(prefix.length()), null, address.systemMessages())
                : address;
    }

    /** The feature of Artemis that the name asks for and Parley lacks, with the remedy. */
    static Optional<String> lackedFeature(DestinationAddress address, boolean sending) {
        String name = address.name();
        // Artemis expands a wildcard only for a consumer. So a publisher need not be refused.
        if (WILDCARD.matcher(name).find() && !(sending && address.isTopic())) {
            return Optional.of(
                    "It has a wildcard, which Parley does not support. Name each destination, or use one with a selector."
                            + AS_IT_IS);
        }
        if (name.contains("::")) {
            return Optional.of(
                    "It is a fully qualified queue name of Artemis, which Parley does not support. Name the queue alone, or use a shared durable subscription."
                            + AS_IT_IS);
        }
        return MANAGEMENT.matcher(name).matches()
                ? Optional.of(
                        "It is a management address of Artemis, which Parley does not have. Use Parley's views, or its command line."
                                + AS_IT_IS)
                : Optional.empty();
    }
}
