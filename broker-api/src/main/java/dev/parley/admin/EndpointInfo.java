package dev.parley.admin;

import dev.parley.DialogState;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/** One side of a dialog. */
public interface EndpointInfo {

    /** Identifies this side. */
    UUID handle();

    /** Identifies the dialog on both sides. */
    UUID conversationId();

    /** The conversation group of this side. */
    UUID groupId();

    /** Whether this side began the dialog. */
    boolean isInitiator();

    /** The name of this side's service. */
    String service();

    /** The name of the other side's service. */
    String farService();

    /** The broker instance that the dialog was begun with, or the other broker that has its far side. */
    Optional<String> farBrokerInstance();

    /** The name of the contract. */
    String contract();

    /** The state of this side. */
    DialogState state();

    /** From 1 to 10, the highest first. */
    int priority();

    /** When the dialog's lifetime ends, if it has one. */
    Optional<Instant> expiresAt();

    /** When this side's timer fires, if it is set. */
    Optional<Instant> timerAt();

    /** The number of the next message that this side sends. */
    long sendSequence();

    /** The number of the next message that this side receives. */
    long receiveSequence();
}
