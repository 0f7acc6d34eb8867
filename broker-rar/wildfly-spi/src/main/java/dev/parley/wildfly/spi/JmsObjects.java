package dev.parley.wildfly.spi;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import java.util.Map;

/**
 * Makes what the server binds in JNDI. No method needs the store, which may not be open yet. Each throws
 * {@link IllegalArgumentException}, with a message for the user, if Parley cannot have such a name or option.
 */
public interface JmsObjects {
    /** From now on, this queue is created on first use even if the option {@code autoCreate} is off. */
    Queue queue(String name);

    /** As {@link #queue(String)}. The queue is given the settings when JMS next uses it. */
    Queue queue(String name, Redelivery redelivery);

    Topic topic(String name);

    /**
     * A factory that is also the queue, topic and XA kind.
     *
     * @param options the JMS options in which it differs from the subsystem's
     * @param transactional whether its sessions join the thread's JTA transaction. If not, it works as outside a server.
     */
    ConnectionFactory connectionFactory(Map<String, String> options, boolean transactional);
}
