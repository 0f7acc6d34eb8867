package dev.parley.jms.routing;

import dev.parley.engine.Engine;
import dev.parley.engine.message.Received;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.jms.destination.DestinationAddress;
import dev.parley.jms.destination.DestinationNameCheck;
import dev.parley.jms.message.MessageDecoder;
import dev.parley.jms.message.ReceiveContext;
import dev.parley.jms.selector.Selector;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.stream.StreamSupport;

/** Opens what consumers and browsers read. Thread-safe. */
public final class MessageSources {
    private final Engine engine;
    private final QueueResolver queues;
    private final SubscriptionRegistry registry;

    public MessageSources(Engine engine, QueueResolver queues, SubscriptionRegistry registry) {
        this.engine = engine;
        this.queues = queues;
        this.registry = registry;
    }

    /** The subscription counts only for a topic, whose selector is then applied as messages are published. */
    public MessageSource open(DestinationAddress address, Selector selector, Subscription subscription)
            throws JMSException {
        DestinationNameCheck.refuse(address, engine.catalogs());
        ConsumerFilter filter =
                new ConsumerFilter(engine, address.isTopic() ? Selector.ALL : selector, address.systemMessages());
        queues.ensureDeadLetterQueue();
        if (address.kind() == DestinationAddress.Kind.DIALOG) {
            return new MessageSource(engine, address, filter, null, null);
        }
        if (!address.isTopic()) {
            ReceiveSource source = queues.source(address, filter);
            queues.authorizer().receives(source);
            return new MessageSource(engine, address, filter, source, null);
        }
        if (address.isTemporary() && subscription.durable()) {
            throw new InvalidDestinationException(
                    "'" + address.name() + "' is temporary, so a subscription to it cannot be durable.");
        }
        queues.authorizer().subscribes(address.name());
        SubscriptionRegistry.Registration registration = subscription.join(registry, address.name(), selector);
        return new MessageSource(engine, address, filter, queues.source(registration.id(), filter), registration);
    }

    /** Each iteration reads the queue afresh. */
    public Iterable<Message> browse(DestinationAddress address, Selector selector, ReceiveContext receiveContext)
            throws JMSException {
        DestinationNameCheck.refuse(address, engine.catalogs());
        ConsumerFilter filter = new ConsumerFilter(engine, selector, address.systemMessages());
        ReceiveSource source = queues.source(address, filter);
        queues.authorizer().reads(source);
        return () -> {
            queues.authorizer().reads(source);
            Iterable<Received> waiting =
                    () -> engine.browse(source.servicesIn(engine.catalogs().current()));
            return StreamSupport.stream(waiting.spliterator(), false)
                    .filter(filter::shows)
                    .<Message>map(received -> MessageDecoder.of(received, receiveContext))
                    .iterator();
        };
    }
}
