package dev.parley.amqp.client;

import org.apache.qpid.proton.amqp.transport.DeliveryState;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;

/** The link on which a client receives, as its worker sees it. The calls return at once, and take effect in order. */
public interface Outlet {
    /** The message's bytes have been added to the connection's backlog, and are removed from it once they are written. */
    void send(long tag, byte[] message, boolean settled);

    void settle(long tag, DeliveryState state);

    /** Gives up the rest of the credit, unless the client has changed it since. */
    void drained(Credit credit);

    void close(ErrorCondition why);
}
