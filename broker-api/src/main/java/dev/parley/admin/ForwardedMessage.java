package dev.parley.admin;

import java.time.Duration;
import java.util.Optional;
import java.util.UUID;

/** Messages of one dialog that a forwarder holds in memory, until its link to the next broker can take them. */
public interface ForwardedMessage {
    /** Identifies the dialog. */
    UUID conversationId();

    /** Whether the initiator has sent them. */
    boolean isFromInitiator();

    /** The service that they are for. */
    String toService();

    /** The broker that they are for, once that is known. */
    Optional<String> toBrokerInstance();

    /** The service that has sent them. */
    String fromService();

    /** The broker that has sent them. */
    UUID fromBrokerInstance();

    /** The neighbour that they go to next. */
    String nextAddress();

    /** The sequence number of the first; 0 for an acknowledgement. */
    long sequenceNumber();

    /** Which fragment of a large message this is, from 0. */
    int fragmentNumber();

    /** How many more forwarders they may pass. */
    int hopsRemaining();

    /** How long they may wait here in all. The sender repeats what is dropped. */
    Duration timeToLive();

    /** How long they have waited here. */
    Duration age();
}
