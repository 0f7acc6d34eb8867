package dev.parley.amqp.client;

import dev.parley.amqp.limit.AmqpLimits;
import dev.parley.amqp.limit.ByteBudget;
import dev.parley.amqp.limit.ReceiverSlots;
import dev.parley.engine.monitor.PortMonitor;
import dev.parley.jms.routing.CompetingConsumers;
import dev.parley.jms.routing.JmsBroker;
import dev.parley.jms.support.JmsOptions;
import java.util.concurrent.Semaphore;

/**
 * What all connections to the port share.
 *
 * @param incoming for the messages that have begun to arrive, and are not yet stored
 * @param outgoing for the messages that wait to be written
 * @param uncommitted for the messages that have been sent in open transactions
 */
public record SharedResources(
        JmsBroker broker,
        JmsOptions options,
        AmqpLimits limits,
        ByteBudget incoming,
        ByteBudget outgoing,
        ByteBudget uncommitted,
        ReceiverSlots slots,
        Semaphore lockWaits,
        CompetingConsumers competitors,
        PortMonitor monitor) {
    public static SharedResources of(JmsBroker broker, JmsOptions options, AmqpLimits limits) {
        long message = limits.largestMessage();
        ReceiverSlots slots = new ReceiverSlots(limits.receivers());
        return new SharedResources(
                broker,
                options,
                limits,
                new ByteBudget(message),
                new ByteBudget(4 * message),
                new ByteBudget(Math.max(4 * message, Runtime.getRuntime().maxMemory() / 16)),
                slots,
                new Semaphore(limits.lockWaits()),
                new CompetingConsumers(broker.signals()),
                broker.clients().open(slots::waiting));
    }
}
