package dev.parley.amqp.client;

import dev.parley.amqp.limit.ReceiverSlots;
import dev.parley.amqp.message.Addresses;
import dev.parley.amqp.message.OutgoingMessages;
import dev.parley.amqp.monitor.ConsumerSubjects;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.request.NewDialog;
import dev.parley.engine.selector.Selector;
import dev.parley.jms.destination.DestinationAddress;
import dev.parley.jms.destination.Destinations;
import dev.parley.jms.destination.Temporary;
import dev.parley.jms.routing.MessageSource;
import dev.parley.jms.routing.Subscription;
import dev.parley.jms.routing.TemporaryDestinations;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import java.util.Map;
import java.util.UUID;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.messaging.Source;
import org.apache.qpid.proton.amqp.messaging.Target;
import org.apache.qpid.proton.amqp.messaging.Terminus;

/** Finds or makes what a connection's links attach to. */
final class Nodes {
    /** A dynamic node with this property is a new dialog. Its value is the address with which a send would open one. */
    private static final Symbol DIALOG = Symbol.valueOf("dialog");

    private static final Symbol COPY = Symbol.valueOf("copy");

    private final ClientContext context;
    private final ReceiverSlots slots;
    private final TemporaryDestinations temporaries;

    Nodes(ClientContext context, ReceiverSlots slots) {
        this.context = context;
        this.slots = slots;
        temporaries = new TemporaryDestinations(context.routing().subscriptions());
    }

    Attachment<Producer> attach(Target target) throws JMSException {
        if (!target.getDynamic() && target.getAddress() == null) {
            return new Attachment<>(new Producer(context, null), null, how -> {});
        }
        Destination destination = destinationOf(target);
        return new Attachment<>(
                new Producer(context, destination), addressOf(target, destination), how -> delete(target, destination));
    }

    Attachment<Feed> attach(SourceRequest request, Outlet outlet) throws JMSException {
        Source source = request.source();
        if (source == null) {
            return resume(request, outlet);
        }
        SourceTerms terms = SourceTerms.of(source);
        Destination destination = destinationOf(source);
        DestinationAddress address = DestinationAddress.of(destination);
        if (COPY.equals(source.getDistributionMode()) && !address.isTopic()) {
            Iterable<MessageSource.Taken> waiting =
                    context.routing().sources().browse(address, terms.selector(), OutgoingMessages.RECEIVING);
            return new Attachment<>(
                    new BrowserFeed(context, request, outlet, waiting.iterator())
                            .shownAs(ConsumerSubjects.ofBrowser(address, terms.selector())),
                    addressOf(source, destination),
                    how -> delete(source, destination));
        }
        Attachment<Feed> consumer = consume(
                request,
                outlet,
                address,
                terms.selector(),
                terms.subscription(source, request.linkName(), context.names()));
        return new Attachment<>(consumer.end(), addressOf(source, destination), how -> {
            consumer.release().run(how);
            delete(source, destination);
        });
    }

    void close() {
        temporaries.close();
    }

    /** This is also how a JMS client unsubscribes: it closes the link at once. */
    private Attachment<Feed> resume(SourceRequest request, Outlet outlet) throws JMSException {
        Subscription named = SourceTerms.named(request.linkName(), context.names());
        Mailbox.Subscription terms = named.storedTerms(context.routing().subscriptions())
                .orElseThrow(() -> new InvalidDestinationException("There is no durable " + named + "."));
        return consume(
                request,
                outlet,
                DestinationAddress.ofTopic(terms.topic()),
                Selector.parse(terms.selector()),
                new Subscription(named.clientId(), named.name(), true, terms.shared(), terms.excluded()));
    }

    private Attachment<Feed> consume(
            SourceRequest request,
            Outlet outlet,
            DestinationAddress address,
            Selector selector,
            Subscription subscription)
            throws JMSException {
        if (address.isTemporary()) {
            temporaries.requireOwn(address.name());
        }
        MessageSource messages = context.routing().sources().open(address, selector, subscription);
        temporaries.consumerOpened(address);
        Feed feed = new ConsumerFeed(context, request, outlet, messages, slots)
                .shownAs(ConsumerSubjects.ofConsumer(messages, selector, subscription));
        return new Attachment<>(feed, address.name(), how -> {
            temporaries.consumerClosed(address);
            if (how == Departure.CLOSED && address.isTopic() && subscription.durable()) {
                Subscription.unsubscribe(
                        context.routing().subscriptions(), subscription.clientId(), subscription.name());
            }
        });
    }

    private Destination destinationOf(Terminus terminus) throws JMSException {
        if (!terminus.getDynamic()) {
            return Addresses.of(terminus);
        }
        Map<?, ?> properties = terminus.getDynamicNodeProperties();
        if (properties != null && properties.get(DIALOG) != null) {
            return beginDialog(properties.get(DIALOG).toString());
        }
        return Addresses.isTopic(terminus)
                ? temporaries.add(Temporary.newTopic(temporaries))
                : temporaries.add(Temporary.newQueue(temporaries));
    }

    private Destination beginDialog(String address) throws JMSException {
        DestinationAddress opening = DestinationAddress.ofQueue(address);
        NewDialog dialog = opening.opening();
        if (dialog == null) {
            throw new InvalidDestinationException(
                    "'" + address + "' opens no dialog. Give <service>?from=<service>&contract=<contract>.");
        }
        context.routing().sends().check(opening);
        UUID handle = context.broker()
                .transactions()
                .runAlone(context.asUser(
                        statements -> statements.beginDialog(dialog).handle()));
        return context.broker()
                .destinations()
                .queue(DestinationAddress.DIALOG_PREFIX
                        + handle
                        + (opening.systemMessages() ? "?systemMessages=true" : ""));
    }

    private static String addressOf(Terminus terminus, Destination destination) throws JMSException {
        return terminus.getDynamic() ? Destinations.nameOf(destination) : terminus.getAddress();
    }

    private void delete(Terminus terminus, Destination destination) throws JMSException {
        if (terminus.getDynamic() && destination instanceof Temporary temporary) {
            temporary.delete();
        }
    }
}
