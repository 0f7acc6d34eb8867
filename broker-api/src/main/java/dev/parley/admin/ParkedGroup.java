package dev.parley.admin;

import java.time.Instant;
import java.util.UUID;

/** A group that no reader gets until an operator has dealt with its poison message: see {@link BrokerRepairs}. */
public interface ParkedGroup extends GroupInfo {

    /** Names the poison message to a repair. */
    UUID messageId();

    /** The handle of the poison message's dialog. */
    UUID dialog();

    /** The poison message's place in its dialog. */
    long sequenceNumber();

    /** The name of its message type. */
    String type();

    /** When the group was parked. */
    Instant parkedAt();

    /** The last failure, with its stack trace. */
    String cause();
}
