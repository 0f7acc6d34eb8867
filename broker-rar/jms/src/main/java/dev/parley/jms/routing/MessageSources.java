package dev.parley.jms.routing;

import dev.parley.engine.message.Received;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.engine.selector.Selector;
import dev.parley.engine.subscription.Mailboxes;
import dev.parley.engine.transaction.Browser;
import dev.parley.jms.destination.DestinationAddress;
import dev.parley.jms.message.MessageDecoder;
import dev.parley.jms.message.ReceiveContext;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import java.time.InstantSource;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.StreamSupport;

/** Opens what consumers and browsers read. Thread-safe. */
public final class MessageSources {
    private final Catalogs catalogs;
    private final Mailboxes mailboxes;
    private final InstantSource clock;
    private final Function<Set<Integer>, Browser> browsers;
    private final QueueResolver queues;
    private final SubscriptionRegistry registry;

    /** {@code browsers} gives the waiting messages of the services with these ids. */
    public MessageSources(
            Catalogs catalogs,
            Mailboxes mailboxes,
            InstantSource clock,
            Function<Set<Integer>, Browser> browsers,
            QueueResolver queues,
            SubscriptionRegistry registry) {
        this.catalogs = catalogs;
        this.mailboxes = mailboxes;
        this.clock = clock;
        this.browsers = browsers;
        this.queues = queues;
        this.registry = registry;
    }

    /**
     * Opens a consumer's source. The subscription is used only for a topic, where the selector is applied at
     * publication.
     */
    public MessageSource open(DestinationAddress given, Selector selector, Subscription subscription)
            throws JMSException {
        DestinationAddress address = queues.resolve(given, false);
        ConsumerFilter filter =
                new ConsumerFilter(clock, address.isTopic() ? Selector.ALL : selector, address.systemMessages());
        queues.ensureDeadLetterQueue();
        if (address.kind() == DestinationAddress.Kind.DIALOG) {
            return new MessageSource(catalogs, mailboxes, address, filter, null, null);
        }
        if (!address.isTopic()) {
            ReceiveSource source = queues.source(address, filter);
            queues.authorizer().receives(source);
            return new MessageSource(catalogs, mailboxes, address, filter, source, null);
        }
        if (address.isTemporary() && subscription.durable()) {
            throw new InvalidDestinationException(
                    "'" + address.name() + "' is temporary, so a subscription to it cannot be durable.");
        }
        queues.authorizer().subscribes(address.name());
        SubscriptionRegistry.Registration registration = subscription.join(registry, address.name(), selector);
        return new MessageSource(
                catalogs, mailboxes, address, filter, queues.source(registration.id(), filter), registration);
    }

    /** Each iteration reads the queue afresh. */
    public Iterable<MessageSource.Taken> browse(
            DestinationAddress given, Selector selector, ReceiveContext receiveContext) throws JMSException {
        DestinationAddress address = queues.resolve(given, false);
        ConsumerFilter filter = new ConsumerFilter(clock, selector, address.systemMessages());
        ReceiveSource source = queues.source(address, filter);
        queues.authorizer().reads(source);
        return () -> {
            queues.authorizer().reads(source);
            Iterable<Received> waiting =
                    () -> browsers.apply(source.servicesIn(catalogs.current())).showing(filter::shows);
            return StreamSupport.stream(waiting.spliterator(), false)
                    .map(received -> {
                        // A browser can stay open for long, and its user may lose the permission meanwhile.
                        queues.authorizer().reads(source);
                        return new MessageSource.Taken(received, MessageDecoder.of(received, receiveContext));
                    })
                    .iterator();
        };
    }
}
