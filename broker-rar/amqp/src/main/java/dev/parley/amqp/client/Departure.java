package dev.parley.amqp.client;

/** How a client has left a link, which decides what its unsettled messages count as. */
public enum Departure {
    /** It has closed the link, which also ends a durable subscription. */
    CLOSED,

    /** It has detached the link, or ended its session or connection. */
    DETACHED,

    /** It has crashed, gone silent, broken the protocol or reported an error. */
    LOST,

    /** The broker is stopping, or has closed the link for a reason of its own. */
    DISMISSED
}
