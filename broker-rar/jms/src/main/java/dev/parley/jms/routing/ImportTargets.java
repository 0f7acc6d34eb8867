package dev.parley.jms.routing;

import dev.parley.OutgoingMessage;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.selector.Selector;
import dev.parley.jms.destination.DestinationAddress;
import dev.parley.jms.message.SendHeaders;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import java.util.Optional;

/** Finds or creates the queues and durable subscriptions that take over another provider's messages. Thread-safe. */
public final class ImportTargets {
    /** One queue or subscription. No selector applies, since the other provider has already chosen its messages. */
    public record Target(int id) {
        public PreparedSend prepare(SendHeaders headers, OutgoingMessage message) {
            return statements -> {
                statements.post(SendRouter.plainSend(id, headers, message, false), message);
                return Optional.empty();
            };
        }
    }

    private final QueueResolver queues;
    private final SubscriptionRegistry registry;

    ImportTargets(QueueResolver queues, SubscriptionRegistry registry) {
        this.queues = queues;
        this.registry = registry;
    }

    public Target queue(String name) throws JMSException {
        return new Target(queues.idOf(resolve(DestinationAddress.ofQueue(name))));
    }

    /** A new subscription has no creator, as the other provider's users are not Parley's. */
    public Target subscription(Subscription subscription, String topic, Selector selector) throws JMSException {
        Mailbox.Subscription terms =
                subscription.termsFor(resolve(DestinationAddress.ofTopic(topic)).name(), selector);
        String name = subscription.mailboxName();
        Optional<Mailbox> stored = registry.change(name, (existing, inUse) -> {
            if (existing == null) {
                return registry.newMailbox(name, terms, true).withCreator(null);
            }
            if (!terms.topic().equals(existing.topic())) {
                throw new InvalidDestinationException("Parley already has the %s, on the topic '%s'. Unsubscribe it."
                        .formatted(subscription, existing.topic()));
            }
            return existing;
        });
        return new Target(stored.orElseThrow().id());
    }

    /** Artemis does not record whether a subscription is shared. So one with no creator is whichever its consumer asks for. */
    static Mailbox withSharing(Mailbox mailbox, boolean shared) {
        if (mailbox.creator() != null || !(mailbox.purpose() instanceof Mailbox.Subscription terms)) {
            return mailbox;
        }
        return new Mailbox(
                mailbox.id(),
                mailbox.name(),
                new Mailbox.Subscription(terms.topic(), terms.selector(), terms.excluded(), shared),
                mailbox.durable(),
                mailbox.holders(),
                null);
    }

    private DestinationAddress resolve(DestinationAddress given) throws InvalidDestinationException {
        if (!given.isPlain()) {
            throw new InvalidDestinationException(
                    "The name of '%s' has a prefix or an option that Parley reserves.".formatted(given.name()));
        }
        return queues.resolve(given, false);
    }
}
