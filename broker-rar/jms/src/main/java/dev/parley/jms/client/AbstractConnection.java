package dev.parley.jms.client;

import dev.parley.jms.support.JmsErrors;
import jakarta.jms.ConnectionConsumer;
import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.QueueConnection;
import jakarta.jms.ServerSessionPool;
import jakarta.jms.Topic;
import jakarta.jms.TopicConnection;

/** Refuses the methods that create a ConnectionConsumer, which is an optional facility of JMS. */
public abstract class AbstractConnection implements QueueConnection, TopicConnection {
    abstract void require(MessagingDomain needed) throws IllegalStateException;

    @Override
    public final ConnectionConsumer createConnectionConsumer(
            Destination destination, String selector, ServerSessionPool pool, int maxMessages) throws JMSException {
        throw refusal(destination instanceof Topic ? MessagingDomain.TOPICS : MessagingDomain.QUEUES);
    }

    @Override
    public final ConnectionConsumer createConnectionConsumer(
            Queue queue, String selector, ServerSessionPool pool, int maxMessages) throws JMSException {
        throw refusal(MessagingDomain.QUEUES);
    }

    @Override
    public final ConnectionConsumer createConnectionConsumer(
            Topic topic, String selector, ServerSessionPool pool, int maxMessages) throws JMSException {
        throw refusal(MessagingDomain.TOPICS);
    }

    @Override
    public final ConnectionConsumer createSharedConnectionConsumer(
            Topic topic, String name, String selector, ServerSessionPool pool, int maxMessages) throws JMSException {
        throw refusal(MessagingDomain.TOPICS);
    }

    @Override
    public final ConnectionConsumer createDurableConnectionConsumer(
            Topic topic, String name, String selector, ServerSessionPool pool, int maxMessages) throws JMSException {
        throw refusal(MessagingDomain.TOPICS);
    }

    @Override
    public final ConnectionConsumer createSharedDurableConnectionConsumer(
            Topic topic, String name, String selector, ServerSessionPool pool, int maxMessages) throws JMSException {
        throw refusal(MessagingDomain.TOPICS);
    }

    private JMSException refusal(MessagingDomain needed) throws IllegalStateException {
        require(needed);
        return JmsErrors.optional("A ConnectionConsumer");
    }
}
