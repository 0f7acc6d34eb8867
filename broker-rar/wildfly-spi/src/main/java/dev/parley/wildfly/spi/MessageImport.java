package dev.parley.wildfly.spi;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/** Takes over the messages that wait in another provider. Use it once the adapter's pools are bound. */
public interface MessageImport {
    /** A queue or a subscription of Parley's. */
    interface Target {
        /**
         * Adds the message in the thread's JTA transaction, which stays usable if the message is refused.
         *
         * @param serialised the body if it is an ObjectMessage, which is then not asked for it
         */
        void add(Message message, byte @Nullable [] serialised, @Nullable ReplyTo replyTo) throws JMSException;
    }

    /** A durable subscription. One with a client id may or may not be shared. */
    record Subscription(
            String topic,
            @Nullable String clientId,
            String name,
            @Nullable String selector,
            boolean noLocal) {}

    /** Where a message's reply goes. A temporary destination has ended with its connection. */
    record ReplyTo(String name, boolean topic, boolean temporary) {}

    /** Waits for the store to open, and says where it is. */
    String store() throws JMSException;

    /** The JNDI name under which the server logs Parley's part in a transaction. */
    String resourceName();

    /** Whether the configuration defines a queue of this name. */
    boolean defines(String queue);

    /** Creates the queue if need be, whatever the option {@code autoCreate} is. */
    Target queue(String name) throws JMSException;

    /** Creates the subscription if need be. */
    Target subscription(Subscription subscription) throws JMSException;

    /** The resource under the JNDI name of the pool that recovers for it, without which recovery cannot close its log entries. */
    XAResource named(XAResource resource, String pool, String product, String version);
}
