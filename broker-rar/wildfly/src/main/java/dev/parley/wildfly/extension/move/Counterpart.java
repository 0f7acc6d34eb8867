package dev.parley.wildfly.extension.move;

import dev.parley.wildfly.spi.MessageImport;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import org.apache.activemq.artemis.api.core.Pair;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.core.server.Queue;
import org.apache.activemq.artemis.jms.client.ActiveMQDestination;

/** What one of Artemis's queues is in JMS: a queue or a durable subscription. Any other becomes a JMS queue of its name. */
sealed interface Counterpart {
    static Counterpart of(Queue queue) {
        String name = queue.getName().toString();
        String address = queue.getAddress().toString();
        if (queue.isInternalQueue() || name.startsWith("$.artemis.internal.")) {
            return new Internal(name);
        }
        if (name.equals(address) || name.startsWith("jms.queue.")) {
            return new JmsQueue(
                    name.replaceFirst("^jms\\.queue\\.", ""), queue.getFilter() != null || queue.isLastValue());
        }
        if (queue.getRoutingType() == RoutingType.ANYCAST || queue.isConfigurationManaged()) {
            return new CoreQueue(name);
        }
        Pair<String, String> names;
        try {
            names = ActiveMQDestination.decomposeQueueNameForDurableSubscription(name);
        } catch (JMSRuntimeException notMadeByJms) {
            return new CoreQueue(name);
        }
        String clientId = names.getA().isEmpty() ? null : names.getA();
        SubscriptionFilter filter = SubscriptionFilter.of(
                queue.getFilter() == null
                        ? ""
                        : queue.getFilter().getFilterString().toString());
        return new Durable(new MessageImport.Subscription(
                address.replaceFirst("^jms\\.topic\\.", ""),
                clientId,
                names.getB(),
                filter.selector(),
                filter.noLocal()));
    }

    MessageImport.Target open(MessageImport parley) throws JMSException;

    default boolean isSubscription() {
        return this instanceof Durable;
    }

    /** One that {@code dropsMessages} must not quietly become an ordinary queue, which its applications would go on to use. */
    record JmsQueue(String name, boolean dropsMessages) implements Counterpart {
        @Override
        public MessageImport.Target open(MessageImport parley) throws JMSException {
            if (dropsMessages && !parley.defines(name)) {
                throw new JMSException(
                        "It has a selector or keeps only last values, which Parley's queues cannot do. To have it as an ordinary queue, add a jms-queue of that name to the subsystem parley.");
            }
            return parley.queue(name);
        }

        @Override
        public String toString() {
            return "Queue '%s'".formatted(name);
        }
    }

    record CoreQueue(String name) implements Counterpart {
        @Override
        public MessageImport.Target open(MessageImport parley) throws JMSException {
            return parley.queue(name);
        }

        @Override
        public String toString() {
            return "Core queue '%s' (a JMS queue in Parley)".formatted(name);
        }
    }

    record Durable(MessageImport.Subscription subscription) implements Counterpart {
        @Override
        public MessageImport.Target open(MessageImport parley) throws JMSException {
            return parley.subscription(subscription);
        }

        @Override
        public String toString() {
            String client = subscription.clientId() == null ? "" : " of client '%s'".formatted(subscription.clientId());
            return "Subscription '%s'%s to '%s'".formatted(subscription.name(), client, subscription.topic());
        }
    }

    record Internal(String name) implements Counterpart {
        @Override
        public MessageImport.Target open(MessageImport parley) throws JMSException {
            throw new JMSException(
                    "Its messages are on their way to another Artemis server. Uninstall Parley, and let the cluster deliver them.");
        }

        @Override
        public String toString() {
            return "Internal queue '%s'".formatted(name);
        }
    }
}
