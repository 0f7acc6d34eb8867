package dev.parley.jms.client;

import dev.parley.jms.support.Errors;
import jakarta.jms.ConnectionConsumer;
import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.QueueConnection;
import jakarta.jms.ServerSessionPool;
import jakarta.jms.Topic;
import jakarta.jms.TopicConnection;

/** The optional facility that connections leave out. */
public abstract class NoConnectionConsumers implements QueueConnection, TopicConnection {
    abstract void require(Domain needed) throws IllegalStateException;

    @Override
    public final ConnectionConsumer createConnectionConsumer(
            Destination destination, String selector, ServerSessionPool pool, int most) throws JMSException {
        throw refusal(destination instanceof Topic ? Domain.TOPICS : Domain.QUEUES);
    }

    @Override
    public final ConnectionConsumer createConnectionConsumer(
            Queue queue, String selector, ServerSessionPool pool, int most) throws JMSException {
        throw refusal(Domain.QUEUES);
    }

    @Override
    public final ConnectionConsumer createConnectionConsumer(
            Topic topic, String selector, ServerSessionPool pool, int most) throws JMSException {
        throw refusal(Domain.TOPICS);
    }

    @Override
    public final ConnectionConsumer createSharedConnectionConsumer(
            Topic topic, String name, String selector, ServerSessionPool pool, int most) throws JMSException {
        throw refusal(Domain.TOPICS);
    }

    @Override
    public final ConnectionConsumer createDurableConnectionConsumer(
            Topic topic, String name, String selector, ServerSessionPool pool, int most) throws JMSException {
        throw refusal(Domain.TOPICS);
    }

    @Override
    public final ConnectionConsumer createSharedDurableConnectionConsumer(
            Topic topic, String name, String selector, ServerSessionPool pool, int most) throws JMSException {
        throw refusal(Domain.TOPICS);
    }

    private JMSException refusal(Domain needed) throws IllegalStateException {
        require(needed);
        return Errors.optional("A ConnectionConsumer");
    }
}
