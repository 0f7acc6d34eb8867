package dev.parley.wildfly.spi;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The running broker, for the management model. Routes, arguments and JSON are those of Parley's HTTP API. A method that needs
 * the store can wait for it, and throws {@link Refused} if it is down.
 */
public interface BrokerManagement {
    /** The broker is not running, or does not do what was asked. The message is for the user. */
    final class Refused extends RuntimeException {
        private static final long serialVersionUID = 1;

        public Refused(String message) {
            super(message);
        }

        public Refused(String message, Throwable cause) {
            super(message, cause);
        }
    }

    /** The status is UP, DEGRADED or DOWN, with a sentence for each thing that is wrong. */
    record Health(String status, List<String> reasons) {}

    /** One queue's figures. Delayed messages are not in the depth. */
    record QueueFigures(
            String qualifiedName,
            boolean enabled,
            long depth,
            long delayed,
            long oldestAgeMillis,
            long arrivals,
            long bytes) {}

    /** All queues at one moment. No method needs the store. */
    interface Figures {
        /** By one of the {@link BrokerManagement#queueNames}. */
        Optional<QueueFigures> ofQueue(String name);

        /** Those of the queue that holds a JMS queue's messages. Empty before its first use. */
        Optional<QueueFigures> ofJmsQueue(String name);
    }

    /** A name for each queue that is valid in a management address. It reads only memory, and is empty if no broker runs. */
    Set<String> queueNames();

    Figures figures();

    Health health();

    /** The most bytes that a message's body may have. */
    int maxBodySize();

    /** The answer of a route that changes nothing. Only with {@code confidential} can it hold or quote a body. */
    byte[] read(String route, Map<String, String> arguments, boolean confidential);

    /** Makes a repair in the operator's name, and returns its outcome as JSON. */
    String repair(String name, Map<String, String> arguments, String operator);
}
