package dev.parley.engine.node;

/**
 * The settings for talking to other brokers. Times are in milliseconds.
 *
 * @param retryDelay how long an acknowledgement may take before the first retry
 * @param packetLifetime a packet that is older is dropped
 * @param leaseTime how long the other nodes wait for one that was transmitting and has died
 * @param listenerPort this node's port instead of the endpoint's; 0 for none
 */
public record TransportSettings(long retryDelay, long packetLifetime, long leaseTime, int listenerPort) {
    public static final TransportSettings DEFAULT = new TransportSettings(2_000, 900_000, 10_000, 0);

    private static final int MOST_DOUBLINGS = 5;

    public long delayAfter(int attempts) {
        return retryDelay << Math.min(attempts, MOST_DOUBLINGS);
    }

    public long longestDelay() {
        return delayAfter(MOST_DOUBLINGS);
    }

    /** How long a tombstone is kept: a packet can be one lifetime old, by a clock that is one lifetime ahead. */
    public long tombstoneTime() {
        return 2 * packetLifetime;
    }
}
