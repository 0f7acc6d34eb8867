package dev.parley.jms.support;

import java.util.Map;
import java.util.Optional;

/** What an application server knows about destinations and applications. The defaults are plain Java's. Thread-safe. */
public interface JmsHost {

    JmsHost NONE = new JmsHost() {};

    /** A server registers one for {@link java.util.ServiceLoader}, so that a broker's plugins find it. */
    interface Provider {
        JmsHost host();
    }

    /** The options of a client that has no connection factory of the server's. */
    default JmsOptions options() {
        return JmsOptions.resolve(Map.of());
    }

    /** Whether WildFly's subsystem runs the broker, and so applications may have been written for Artemis. */
    default boolean hasSubsystem() {
        return false;
    }

    /** Whether the server's configuration or an application defines this queue. */
    default boolean declaresQueue(String name) {
        return false;
    }

    /** The attempts and pauses that the server's configuration gives this queue. */
    default Optional<DeclaredRedelivery> redeliveryOf(String queue) {
        return Optional.empty();
    }

    /** Whether this is the class loader of a deployed application, and not one of the server's or the JVM's. */
    default boolean isApplication(ClassLoader loader) {
        return false;
    }

    /** Whether the class is part of the deployment that has this class loader. */
    default boolean isApplicationClass(ClassLoader application, Class<?> type) {
        return false;
    }

    /** Whether this class loader is that of an application which has been undeployed. */
    default boolean isUndeployed(ClassLoader application) {
        return false;
    }
}
