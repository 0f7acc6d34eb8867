package dev.parley.engine.inspect;

import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.link.PeerFailure;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;

/** A dialog whose messages wait in the transmission queue. */
public sealed interface WaitingDialog {

    /** The handle of the side that sent the messages. */
    UUID handle();

    DialogTarget target();

    /** A dialog that has no far side yet, here or on another broker. */
    record Unrouted(UUID handle, DialogTarget target) implements WaitingDialog {}

    /**
     * A dialog with another broker.
     *
     * @param status its transmission status
     * @param onlyUnacknowledged whether no failure is known, only that no acknowledgement has come
     * @param encryptingService the sender, if it began the dialog with encryption and still exists
     * @param oldestQueuedAt when its first waiting message was queued, in epoch milliseconds
     */
    record Remote(
            UUID handle,
            DialogTarget target,
            PeerFailure status,
            boolean onlyUnacknowledged,
            Optional<Service> encryptingService,
            OptionalLong oldestQueuedAt)
            implements WaitingDialog {}
}
