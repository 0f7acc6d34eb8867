package dev.parley.jms.client;

import dev.parley.BrokerException;
import dev.parley.jms.destination.Destinations;
import dev.parley.jms.routing.Subscription;
import dev.parley.jms.selector.JmsSelectors;
import dev.parley.jms.support.JmsErrors;
import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.QueueReceiver;
import jakarta.jms.QueueSession;
import jakarta.jms.Topic;
import jakarta.jms.TopicSession;
import jakarta.jms.TopicSubscriber;
import org.jspecify.annotations.Nullable;

/** The session's methods that create consumers. They all end in {@link #consume}. */
public abstract class SessionConsumers extends SessionMessages implements QueueSession, TopicSession {
    abstract JmsConnection connection();

    abstract void require(MessagingDomain needed) throws IllegalStateException;

    abstract JmsConsumer consume(Destination destination, @Nullable String selector, Subscription subscription)
            throws JMSException;

    @Override
    public final JmsConsumer createConsumer(Destination destination) throws JMSException {
        return createConsumer(destination, null);
    }

    @Override
    public final JmsConsumer createConsumer(Destination destination, @Nullable String selector) throws JMSException {
        return createConsumer(destination, selector, false);
    }

    @Override
    public final JmsConsumer createConsumer(Destination destination, @Nullable String selector, boolean noLocal)
            throws JMSException {
        return consume(
                destination,
                selector,
                new Subscription(
                        null, null, false, false, noLocal ? connection().ownName() : null));
    }

    @Override
    public final QueueReceiver createReceiver(Queue queue) throws JMSException {
        return createConsumer(queue);
    }

    @Override
    public final QueueReceiver createReceiver(Queue queue, @Nullable String selector) throws JMSException {
        return createConsumer(queue, selector);
    }

    @Override
    public final TopicSubscriber createSubscriber(Topic topic) throws JMSException {
        return createConsumer(topic);
    }

    @Override
    public final TopicSubscriber createSubscriber(Topic topic, @Nullable String selector, boolean noLocal)
            throws JMSException {
        return createConsumer(topic, selector, noLocal);
    }

    @Override
    public final TopicSubscriber createDurableSubscriber(Topic topic, String name) throws JMSException {
        return createDurableConsumer(topic, name);
    }

    @Override
    public final TopicSubscriber createDurableSubscriber(
            Topic topic, String name, @Nullable String selector, boolean noLocal) throws JMSException {
        return createDurableConsumer(topic, name, selector, noLocal);
    }

    @Override
    public final JmsConsumer createDurableConsumer(Topic topic, String name) throws JMSException {
        return createDurableConsumer(topic, name, null, false);
    }

    @Override
    public final JmsConsumer createDurableConsumer(Topic topic, String name, @Nullable String selector, boolean noLocal)
            throws JMSException {
        require(MessagingDomain.TOPICS);
        Destinations.nameOf(topic);
        JmsSelectors.parse(selector);
        String clientId = connection().getClientID();
        if (clientId == null) {
            throw new IllegalStateException("The durable subscription '" + name
                    + "' needs a client id. Set one, or make the subscription shared.");
        }
        return consume(
                topic,
                selector,
                new Subscription(
                        clientId,
                        Subscription.requireName(name),
                        true,
                        false,
                        noLocal ? JmsConnection.clientName(clientId) : null));
    }

    @Override
    public final JmsConsumer createSharedConsumer(Topic topic, String name) throws JMSException {
        return createSharedConsumer(topic, name, null);
    }

    @Override
    public final JmsConsumer createSharedConsumer(Topic topic, String name, @Nullable String selector)
            throws JMSException {
        return share(topic, name, selector, false);
    }

    @Override
    public final JmsConsumer createSharedDurableConsumer(Topic topic, String name) throws JMSException {
        return createSharedDurableConsumer(topic, name, null);
    }

    @Override
    public final JmsConsumer createSharedDurableConsumer(Topic topic, String name, @Nullable String selector)
            throws JMSException {
        return share(topic, name, selector, true);
    }

    @Override
    public final void unsubscribe(String name) throws JMSException {
        require(MessagingDomain.TOPICS);
        try {
            Subscription.unsubscribe(connection().registry(), connection().getClientID(), name);
        } catch (BrokerException e) {
            throw JmsErrors.translate(e);
        }
    }

    private JmsConsumer share(Topic topic, String name, @Nullable String selector, boolean durable)
            throws JMSException {
        require(MessagingDomain.TOPICS);
        return consume(
                topic,
                selector,
                new Subscription(connection().getClientID(), Subscription.requireName(name), durable, true, null));
    }
}
