package dev.parley.amqp.client;

import jakarta.jms.JMSException;
import org.jspecify.annotations.Nullable;

/**
 * A link that has been accepted.
 *
 * @param end what serves it
 * @param address what it is attached to, which the broker has chosen if the client did not; null for none
 * @param release ends what exists only for the link's sake
 */
public record Attachment<T>(T end, @Nullable String address, Release release) {
    /** Is run after the link has left. */
    public interface Release {
        void run(Departure how) throws JMSException;
    }
}
