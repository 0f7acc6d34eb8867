package dev.parley.admin;

import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/** A connection between this node and a neighbouring broker. */
public interface ConnectionInfo {
    /** How far a connection has come. */
    enum State {
        /** The socket is being opened. */
        CONNECTING,
        /** The two ends are proving who they are. */
        CONNECTED,
        /** It carries dialogs. */
        LOGGED_IN,
        /** It has failed or was refused. */
        CLOSED
    }

    /** Identifies the connection on this node. */
    UUID id();

    /** The neighbour's address. */
    String address();

    /** Whether the neighbour opened it. */
    boolean isAccepted();

    /** How far it has come. */
    State state();

    /** When it was begun. */
    Instant connectedAt();

    /** When it was logged in. */
    Optional<Instant> loggedInAt();

    /** When it last carried anything. */
    Instant lastActivityAt();

    /** The user or login that the neighbour counts as. */
    Optional<String> principal();

    /** The id of the neighbour's certificate in the catalog. */
    Optional<Integer> certificateId();

    /** The TLS cipher suite; empty for clear text. */
    Optional<String> cipher();

    /** Why it was closed. */
    Optional<String> failure();

    /** Whether this node has stopped reading until its store catches up. */
    boolean isReceivingPaused();

    /** The bytes that wait to be written. */
    long sendBacklog();

    /** The bytes of the packets sent. */
    long bytesSent();

    /** The bytes of the packets received. */
    long bytesReceived();

    /** The number of packets sent. */
    long packetsSent();

    /** The number of packets received. */
    long packetsReceived();
}
