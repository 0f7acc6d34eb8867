package dev.parley.amqp.client;

import dev.parley.amqp.message.IncomingMessage;
import dev.parley.jms.destination.DestinationAddress;
import dev.parley.jms.message.SendHeaders;
import dev.parley.jms.routing.PreparedSend;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A link on which a client sends messages. */
public final class Producer {
    /** A send that has been checked, and waits for a transaction. */
    record Send(PreparedSend prepared, DestinationAddress address) {
        Optional<UUID> dialog() {
            return address.kind() == DestinationAddress.Kind.DIALOG ? Optional.of(address.handle()) : Optional.empty();
        }
    }

    private final ClientContext context;

    /** Null if each message names its own. */
    private final @Nullable Destination destination;

    Producer(ClientContext context, @Nullable Destination destination) throws JMSException {
        this.context = context;
        this.destination = destination;
        if (destination != null) {
            context.routing().sends().check(DestinationAddress.of(destination));
        }
    }

    Send prepare(byte[] encoded) throws JMSException {
        IncomingMessage incoming =
                new IncomingMessage(encoded, context.codec(), context.limits().largestStructure());
        Destination to = destination != null ? destination : incoming.destination();
        DestinationAddress address = DestinationAddress.of(to);
        SendHeaders headers = incoming.headers(
                to, context.broker().newMessageHandle(), context.broker().currentTimeMillis());
        return new Send(
                context.routing()
                        .sends()
                        .prepare(
                                address,
                                incoming.message(),
                                headers,
                                context.names().asPublisher()),
                address);
    }
}
