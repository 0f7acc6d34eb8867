package dev.parley.broker.simulation;

import dev.parley.engine.selector.Selector;
import dev.parley.jms.destination.DestinationAddress;
import dev.parley.jms.routing.MessageSource;
import dev.parley.jms.routing.Subscription;
import dev.parley.jms.routing.SubscriptionRegistry;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.List;

/** The model of a place where JMS messages wait: a queue, a temporary queue or a subscription. It has one consumer. */
final class JmsQueue {
    final SimulatedBroker simulated;
    final DestinationAddress address;

    /** Its committed messages, in the order of their commits. */
    final List<QueueEntry> entries = new ArrayList<>();

    /** A selective subscription takes only messages with even numbers. */
    final boolean selective;

    /** The id and the name of its service or mailbox. */
    final int id;

    final String name;

    /** Whether the application has given it up, or it has gone with its process. */
    boolean ended;

    private final Subscription subscription;
    private final SubscriptionRegistry.Registration temporary;
    private MessageSource source;

    /** {@code subscription} is used only if the address is a topic. */
    JmsQueue(SimulatedBroker simulated, DestinationAddress address, Subscription subscription, boolean selective)
            throws JMSException {
        this.simulated = simulated;
        this.address = address;
        this.subscription = subscription;
        this.selective = selective;
        temporary = address.isTemporary() ? simulated.holds.temporary(address.name()) : null;
        source = open();
        id = source.source().orElseThrow().service();
        name = simulated.engine.catalogs().current().nameOf(id);
    }

    MessageSource source() {
        return source;
    }

    boolean isMailbox() {
        return address.isTopic() || address.isTemporary();
    }

    PoisonRule rule() {
        return isMailbox() ? PoisonRule.OF_MAILBOXES : simulated.poisonRule;
    }

    /** Whether sends still reach it. After a restart, one that has ended exists until the sweeper removes it. */
    boolean exists() {
        return simulated.engine.catalogs().current().exists(id);
    }

    void restarted() throws JMSException {
        ended |= address.isTemporary() || (address.isTopic() && !subscription.durable());
        if (!ended) {
            source = open();
        }
    }

    /** Ends a subscription or a temporary queue. */
    void end() throws JMSException {
        ended = true;
        source.close();
        if (temporary != null) {
            temporary.close();
        } else if (subscription.durable()) {
            Subscription.unsubscribe(simulated.holds, null, subscription.name());
        }
    }

    private MessageSource open() throws JMSException {
        return simulated.sources.open(address, selective ? Selector.parse("even") : Selector.ALL, subscription);
    }

    @Override
    public String toString() {
        return name + " on " + simulated;
    }
}
