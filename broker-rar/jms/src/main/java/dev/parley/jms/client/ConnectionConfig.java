package dev.parley.jms.client;

import dev.parley.jms.routing.JmsBroker;
import dev.parley.jms.support.JmsOptions;
import jakarta.jms.IllegalStateException;
import java.util.function.Supplier;

/**
 * What a connection is made from.
 *
 * @param connections gives a new one for each session
 * @param managed whether it is in a web or EJB container
 */
public record ConnectionConfig(
        JmsBroker broker, Supplier<? extends ConnectionSupplier> connections, JmsOptions options, boolean managed) {
    /** Refuses what the specification bars in a container. */
    public void requireUnrestricted(String what) throws IllegalStateException {
        if (managed && !options.lenient()) {
            throw new IllegalStateException(
                    what
                            + " is not allowed in a web or EJB container. If a framework needs it, turn the option 'lenient' on.");
        }
    }
}
