package dev.parley.amqp.client;

/**
 * What a receiver has asked for. It is a total, so that it stays true while messages are on their way to the event loop.
 *
 * @param total how many messages the link may have been sent since it was attached
 * @param drain whether the receiver waits to hear that there are no more
 */
public record Credit(long total, boolean drain) {
    static final Credit NONE = new Credit(0, false);
}
