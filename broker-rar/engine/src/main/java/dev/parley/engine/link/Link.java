package dev.parley.engine.link;

/**
 * One connection to a neighbour (a directly connected broker) that has logged in. It carries packets both ways, in
 * order. Thread-safe.
 */
public interface Link {
    /** The most bytes in one packet. */
    int LARGEST_PACKET = 256 << 10;

    /** Senders wait while the backlog has this many bytes or more. */
    long FULL_BACKLOG = 1 << 20;

    /** Queues a packet, and never waits. It is lost if the link closes first. */
    void send(byte[] packet);

    /** The bytes that have been queued and not yet written. A sender holds back while there are many. */
    long backlog();

    boolean isOpen();

    /** Stops or resumes reading, so that a neighbour cannot send faster than the store can write. */
    void pauseReading(boolean paused);

    /** Closes a link whose neighbour has broken the protocol. Both ends log the reason. */
    void abort(String reason);

    /** The neighbour's address, for logs and views. */
    String neighbour();
}
