package dev.parley.admin;

import java.util.Optional;

/** A message in a queue or in the transmission queue. */
public interface MessageInfo extends MessageContent {

    /** Why a message is where it is. */
    enum Status {
        /** It waits to be received. */
        READY,
        /** A JMS message whose delivery time has not come. */
        DELAYED,
        /** It waits in a parked group. */
        PARKED,
        /** It has been received, and the queue's RETENTION keeps it. */
        RETAINED_RECEIVED,
        /** The copy that RETENTION keeps of a sent message. */
        RETAINED_SENT,
        /** It waits in the transmission queue. */
        IN_TRANSMISSION
    }

    /** The side of the dialog that holds it: the receiver of a waiting message, and the sender of an outgoing one. */
    EndpointInfo endpoint();

    /** Why it is there. */
    Status status();

    /** Grows with the time of arrival, with gaps. */
    long queuingOrder();

    /** The size of the body in bytes, whether or not it was read. */
    long size();

    /** For a message in the transmission queue, why it waits. */
    Optional<String> transmissionStatus();
}
