package dev.parley.jms.routing;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.OutgoingMessage;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.message.JmsHeaders;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.request.PlainSend;
import dev.parley.engine.selector.Selector;
import dev.parley.engine.trace.TracedDestination;
import dev.parley.engine.transaction.Statements;
import dev.parley.jms.destination.DestinationAddress;
import dev.parley.jms.message.ArtemisProperties;
import dev.parley.jms.message.MessageEncoder;
import dev.parley.jms.message.SendHeaders;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;

/** Checks a message before any transaction is involved, and works out where it goes. Thread-safe. */
public final class SendRouter {
    /** An entry goes with its subscription. */
    private static final Map<Mailbox.Subscription, Selector> SELECTORS =
            Collections.synchronizedMap(new WeakHashMap<>());

    private final Catalogs catalogs;
    private final QueueResolver queues;

    public SendRouter(Catalogs catalogs, QueueResolver queues) {
        this.catalogs = catalogs;
        this.queues = queues;
    }

    /** Refuses a destination that nothing can be sent to, and returns the address that is meant. */
    public DestinationAddress check(DestinationAddress given) throws InvalidDestinationException {
        DestinationAddress address = queues.resolve(given, true);
        switch (address.kind()) {
            case SERVICE, TEMPORARY_QUEUE, TEMPORARY_TOPIC ->
                queues.authorizer().sendsTo(queues.idOf(address));
            case NEW_DIALOG ->
                queues.service(requireNonNull(requireNonNull(address.opening()).from()));
            case BROKER_QUEUE ->
                throw new InvalidDestinationException(
                        "'broker-queue:" + address.name() + "' can only be read. Send to one of its services.");
            case TOPIC -> queues.authorizer().publishes(address.name());
            case DIALOG -> {}
        }
        return address;
    }

    /**
     * {@code publisher} holds the names of the sending connection. A noLocal subscription that excludes one of them
     * does not get the message.
     */
    public PreparedSend prepare(DestinationAddress given, Message message, SendHeaders headers, Set<String> publisher)
            throws JMSException {
        DestinationAddress address = check(given);
        OutgoingMessage outgoing = headers.addTo(MessageEncoder.of(message));
        if (address.kind() == DestinationAddress.Kind.DIALOG || address.kind() == DestinationAddress.Kind.NEW_DIALOG) {
            ArtemisProperties.requireFitForDialog(message);
            return new DialogSend(catalogs, address, message, outgoing);
        }
        TracedDestination to = new TracedDestination(address.name(), address.isTemporary());
        PlainSend send = address.isTopic() ? null : plainSend(queues.idOf(address), headers, outgoing, false);
        return statements -> {
            statements.inSendSpan(to, outgoing, traced -> {
                if (send == null) {
                    publish(statements, address.name(), headers, traced, publisher);
                } else {
                    statements.post(send, traced);
                }
            });
            return Optional.empty();
        };
    }

    private static void publish(
            Statements statements, String topic, SendHeaders headers, OutgoingMessage message, Set<String> publisher) {
        Content content = Envelope.contentOf(message);
        // Another node may have made a subscription just now. The transaction's own connection finds that out.
        Catalog latest = statements.unit().latestCatalog();
        for (int target : subscribers(latest, topic, message, publisher)) {
            try {
                statements.post(plainSend(target, headers, message, true), content);
            } catch (BrokerException e) {
                // The subscription was deleted after it was looked up, which must not fail the publisher.
                if (e.errorNumber() != ErrorNumber.CONTRACT_NOT_ACCEPTED) {
                    throw e;
                }
            }
        }
    }

    /** A topic's copies share one id, so each gets a handle of its own. */
    static PlainSend plainSend(int target, SendHeaders headers, OutgoingMessage message, boolean isCopy) {
        return new PlainSend(
                        target,
                        "",
                        Objects.toString(message.headers().get(JmsHeaders.GROUP_ID), null),
                        headers.priority() + 1,
                        headers.deliveryTime() > headers.sentAt() ? headers.deliveryTime() : 0,
                        headers.expiration() == 0 ? ConversationEndpoint.NEVER : headers.expiration(),
                        isCopy ? null : headers.handle(),
                        null)
                .keyedAs(message, headers.sentAt());
    }

    private static List<Integer> subscribers(
            Catalog catalog, String topic, OutgoingMessage message, Set<String> publisher) {
        Map<String, Object> fields = new HashMap<>(message.headers());
        fields.put(JmsHeaders.DELIVERY_COUNT, 1);
        List<Integer> ids = new ArrayList<>();
        for (Mailbox subscription : catalog.mailboxes().subscriptionsTo(topic)) {
            if (subscription.purpose() instanceof Mailbox.Subscription terms
                    && !publisher.contains(terms.excluded())
                    && (terms.selector().isEmpty() || selectorOf(terms).selects(fields))) {
                ids.add(subscription.id());
            }
        }
        return ids;
    }

    /** The selector was checked when the subscription was made. */
    private static Selector selectorOf(Mailbox.Subscription terms) {
        return SELECTORS.computeIfAbsent(terms, unused -> Selector.parse(terms.selector()));
    }
}
