package dev.parley.amqp.client;

import dev.parley.jms.routing.MessageSource;
import jakarta.jms.JMSException;
import java.util.Iterator;
import org.apache.qpid.proton.amqp.messaging.Outcome;
import org.apache.qpid.proton.amqp.transport.DeliveryState;
import org.jspecify.annotations.Nullable;

/** Sends copies of the messages that wait in a queue, once, and locks none. */
final class BrowserFeed extends Feed {
    private final Iterator<MessageSource.Taken> rest;

    /** A message that has been read, and waits for memory to be free. */
    private byte @Nullable [] next;

    BrowserFeed(ClientContext context, SourceRequest request, Outlet outlet, Iterator<MessageSource.Taken> messages) {
        super(context, request, outlet);
        rest = messages;
    }

    @Override
    long work() throws JMSException {
        for (int count = 0; count < TURN; count++) {
            if (creditLeft() <= 0 || !context.backlog().hasAllowance()) {
                return NEVER;
            }
            if (next == null && !rest.hasNext()) {
                endDrain();
                return NEVER;
            }
            byte[] message = next != null ? next : context.encode(rest.next());
            requireFits(message);
            next = context.backlog().tryAdd(message.length) ? null : message;
            if (next != null) {
                return NEVER;
            }
            outlet.send(nextTag(), message, request.presettled());
        }
        return 0;
    }

    @Override
    void outcome(long tag, Outcome outcome, boolean settled) {
        if (!settled) {
            outlet.settle(tag, (DeliveryState) outcome);
        }
    }

    @Override
    void close(Departure how) {}
}
